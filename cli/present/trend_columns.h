/* The columns of a trend. */
#pragma once

#include "stats/compare/trend.h"

extern const struct column_set trend_columns;

/* "+47% at LABEL" */
void add_step(struct buf *text, const struct trend *trend, const struct step *step);
