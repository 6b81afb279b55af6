/* How long the runs took: in a sentence, and as a bar for each. */
#pragma once

#include "formats/document.h"
#include "stats/compare/diff.h"

/* Adds nothing for inputs without runs. `diff` may be NULL. */
void present_runs(struct document *document, const struct report *report, const struct diff *diff);
