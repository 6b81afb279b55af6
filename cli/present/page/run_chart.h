/* How long the runs took: in a sentence, and as a bar for each. */
#pragma once

#include "formats/document.h"
#include "stats/compare/diff.h"

enum { MAX_BARS = 300 };

/* Adds lines at round values to upright bars, from 0 to the first that is no less than `highest`.
 */
void add_axis(struct document *document, struct chart *chart, double highest);

/* Adds nothing for inputs without runs. `diff` may be NULL. */
void present_runs(struct document *document, const struct report *report, const struct diff *diff);
