/* What a page says of its tables before it shows them. */
#pragma once

#include "formats/document.h"
#include "stats/compare/diff.h"

/* A statement for each table: its top rows, or in a diff how it changed. `diff` may be NULL. */
void present_highlights(struct document *document, const struct report *report,
                        const struct diff *diff);
