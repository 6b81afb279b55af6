/* The columns `memory` and `device_memory` of a trace with allocations. */
#pragma once

#include "stats/analysis.h"

extern const struct analysis net_memory_analysis;
