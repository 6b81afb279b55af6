/* The analyses that only add to the sums of each span's group. */
#pragma once

#include "stats/analysis.h"

/* Every duration, for percentiles; and the sum of their squares, for the deviation. */
extern const struct analysis durations_analysis, squares_analysis;
/* MEASURE_OUTER and MEASURE_MEMORY. */
extern const struct analysis outer_analysis, memory_analysis;
