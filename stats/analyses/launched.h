/* How long the devices worked for each span of the host: the durations of all device spans under
 * it, in the sense of the key `stack`. */
#pragma once

#include "stats/analysis.h"

/* All are by the number of a host span, and NULL if the input has no device spans. They are whole
 * only in the `end` of the analyses that need this one. */
struct launched {
    int64_t *times;
    uint32_t *groups;
    uint32_t *samples; /* NULL too unless the query samples MEASURE_GPU */
};

/* Its state is a struct launched. */
extern const struct analysis launched_analysis;
/* MEASURE_GPU. */
extern const struct analysis gpu_column_analysis;

/* The amounts of work whose rates can be asked for. Starts zeroed. */
struct pending_rates {
    VEC(struct waiting_amount) waiting; /* those whose time is not known yet */
};

/* Which measures a rate is made of. */
struct rate_measures {
    unsigned amount, time;
};

/* Counts the work of the `index`th span of a slice towards its group's rate, if it has a time. That
 * of a host span is its device time if the input has devices, and else its duration. The analysis
 * must need launched_analysis, and call rates_end() in its own `end`. */
void rates_add(struct pending_rates *pending, const struct fold *fold,
               struct rate_measures measures, const struct slice *slice, size_t index,
               uint32_t group, int64_t amount);
void rates_end(struct pending_rates *pending, const struct fold *fold,
               struct rate_measures measures);
