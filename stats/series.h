/* Statistics of a list of integers. Each function may reorder the list. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/memory.h"

/* A row is absent from most runs, so zeros may be only counted. */
struct series {
    int64_t *values;
    size_t count, zeros;
};

static inline size_t series_length(struct series series) {
    return series.count + series.zeros;
}

void series_sort(struct series series);

/* Each is 0 for an empty series. */
double series_least(struct series series);
double series_mean(struct series series);
/* Of an even count, the mean of the middle two. */
double series_median(struct series series);
/* The mean without the lowest and the highest floor(count / 4). */
double series_inner_mean(struct series series);

static inline double values_median(int64_t *values, size_t count) {
    return series_median((struct series){values, count});
}

enum { PERCENT_DECIMALS = 4, ONE_PERCENT = 10000 }; /* in millionths */

/* By nearest rank, of at least one value. */
int64_t values_percentile(int64_t *values, size_t count, unsigned millionths);
