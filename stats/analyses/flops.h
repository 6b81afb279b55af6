/* MEASURE_FLOPS, and MEASURE_TIMED_FLOPS with MEASURE_FLOPS_TIME. */
#pragma once

#include "stats/analyses/launched.h"
#include "stats/tally.h"

extern const struct analysis flops_analysis;

struct op_time {
    uint32_t op;
    double time;
};
typedef VEC(struct op_time) op_times;

/* The selected matmuls, convolutions and attention ops that have no count. */
struct uncounted_flops {
    op_times ops;   /* the longest first; the caller frees them */
    double percent; /* of the device's time if there is any, and else of the host's */
};

/* None if the query did not ask for FLOPs. */
struct uncounted_flops flops_uncounted(const struct tally *tally);

struct counted_call {
    struct timed_call call;
    uint32_t sample, site;
    int64_t amount;
};

typedef VEC(struct counted_call) counted_calls;

/* For an analysis that needs this one: the first in its `begin`, and the second in its `end`. The
 * caller frees the calls. */
void flops_keep_calls(const struct fold *fold);
counted_calls flops_take_calls(const struct fold *fold);
