/* The column `peak_percent`: how long the FLOPs would take at the device's peak. */
#pragma once

#include "stats/analysis.h"

extern const struct analysis peak_analysis;
