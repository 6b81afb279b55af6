/* What PyTorch's printed tables say of one profile. They show only its first rows, and they show
 * the time of the device two or three times. */
#pragma once

#include "trace/trace.h"

enum side { ON_HOST, ON_DEVICE, SIDES };

struct profile_row {
    uint32_t name, signature; /* strings of the trace */
    enum side side;
    struct measures measures;
    int64_t device_self; /* of a host row: the time of the kernels that it launched itself */
};

/* A zeroed one is empty. */
struct profile {
    VEC(struct profile_row) rows;
    int64_t total[SIDES]; /* of self time, over all rows, printed or not; 0 if it is not stated */
};

static inline bool profile_has_totals(const struct profile *profile) {
    return profile->total[ON_HOST] > 0 || profile->total[ON_DEVICE] > 0;
}

/* Scripts print one profile several times, sorted or grouped in different ways. If `table` is
 * another view of `profile`, takes from it the ops that it knows better, and returns true. */
bool profile_absorb(struct profile *profile, const struct profile *table);

/* Adds the rows, each in its scope, and a row for the time that is missing. */
void profile_add_summaries(const struct profile *profile, struct trace *trace);
