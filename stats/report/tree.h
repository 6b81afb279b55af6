/* The rows of one scope's groups by `stack`, from the top down. */
#pragma once

#include "stats/report/drafts.h"

/* The first column of such a table: a row's total, as a share of the table's self time. */
extern const struct column total_share_column;

/* Puts each row under that of its caller, and names it by its last op. A caller that is not
 * selected gets a row with the total of what lies under it. The view's least percentage is of the
 * table's time, or of its device time. Returns what the weights of all rows add up to. */
double tree_fill(struct table *table, const struct row_source *source, enum scope scope);
