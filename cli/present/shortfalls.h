/* Where the inputs fall short of the question, as warnings. */
#pragma once

#include "stats/report/report.h"

/* Adds the tally's own warnings to `warnings`, and those on how the query fits it. */
void collect_warnings(struct warnings *warnings, const struct report *report);

/* The two halves of that, for a command that makes its own tables. Keys that it goes by only by
 * default may be missing without a word. */
void collect_input_warnings(struct warnings *warnings, const struct report *report,
                            bool keys_are_chosen);
void warn_of_no_spans(struct warnings *warnings, const struct report *report);
