/* What is known of a group of calls: the figures that a ready-made table states, that spans add up
 * to, and that a saved report keeps. */
#pragma once

#include "base/set.h"

enum measure {
    MEASURE_CALLS,
    MEASURE_TOTAL,
    MEASURE_SELF,
    MEASURE_MIN,
    MEASURE_MAX,
    MEASURE_OUTER,
    MEASURE_BYTES,
    MEASURE_FORWARD,
    MEASURE_REVERSE,
    MEASURE_CHAIN_STACK,
    MEASURE_NO_CHAIN_STACK,
    MEASURE_CPU,
    MEASURE_GPU,
    MEASURE_MEMORY,
    MEASURE_EXPOSED,
    MEASURE_FLOPS,
    MEASURE_TIMED_FLOPS, /* of the calls that have a time, which is the next */
    MEASURE_FLOPS_TIME,
    MEASURE_TIMED_BYTES, /* likewise */
    MEASURE_BYTES_TIME,
    MEASURE_AT_PEAK, /* the picoseconds that the FLOPs would take there; likewise */
    MEASURE_PEAK_TIME,
    MEASURE_DEVICE_MEMORY,
    MEASURE_COUNT,
};

FITS_A_SET(MEASURE_COUNT);

struct measure_info {
    const char *field; /* as it stands in a JSON report */
    enum { BY_ADDING, BY_LEAST, BY_GREATEST } merges;
    /* Calls have it even where their table does not state it, so a sum without them would be wrong.
     * Any other measure adds up over the rows that have it. */
    bool of_every_call;
    bool may_be_negative;
};

extern const struct measure_info measure_infos[MEASURE_COUNT];

struct measures {
    int64_t value[MEASURE_COUNT];
    bit_set known;
};

static inline void measures_set(struct measures *m, enum measure which, int64_t value) {
    m->value[which] = value;
    m->known |= BIT(which);
}
