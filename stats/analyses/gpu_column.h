/* MEASURE_GPU: the time of the device spans that lie under any of a group's host spans, each
 * counted once. Where `phase` or `module` is a key, a device span counts only for its own value. */
#pragma once

#include "stats/analysis.h"

extern const struct analysis gpu_column_analysis;
