/* The columns of a diff. */
#pragma once

#include "stats/report/column.h"

extern const struct column_set diff_columns;
