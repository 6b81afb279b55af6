/* The rows of one scope's groups, flat or nested by their keys. */
#pragma once

#include "stats/report/drafts.h"

/* Fills in the rows of `table`, and its sum from `all`, which is that of the scope's groups.
 * Returns what the weights of the top rows add up to. */
double rows_fill(struct table *table, const struct row_source *source, enum scope scope,
                 struct sums *all);
