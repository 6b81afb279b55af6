/* What differs in how the two sides of a diff were made. */
#pragma once

#include "stats/report/row_runs.h"

extern const char *const side_titles[SIDE_COUNT];

void warn_of_setups(struct warnings *warnings, const struct tally sides[static SIDE_COUNT],
                    const struct query *query);
