/* The columns of a report. */
#pragma once

#include "stats/report/column.h"

extern const struct column_set report_columns;

/* Whether it is a plain sum of the measure `which`, and so can be had for each run. */
bool column_adds_up(const struct column *column);
