/* How long the devices worked for each span of the host: the durations of all device spans under
 * it, in the sense of the key `stack`. */
#pragma once

#include "stats/analysis.h"
#include "stats/timeline/slice.h"

struct launched {
    int64_t *times; /* by the number of a host span; NULL if the input has no device spans */
};

/* Its state is a struct launched. */
extern const struct analysis launched_analysis;

/* A call whose work is set against its time. That of a host span is its device time if the input
 * has devices, and else its duration. The analysis must need launched_analysis. */
struct timed_call {
    uint32_t group;
    uint32_t host_span; /* 1 + its number; 0 for a span of another scope */
    int64_t duration;
};

static inline struct timed_call timed_call_of(const struct slice *slice, size_t index,
                                              uint32_t group) {
    bool is_on_host = slice->track->scope == SCOPE_HOST;
    return (struct timed_call){group, is_on_host ? slice->first_number + (uint32_t)index + 1 : 0,
                               slice->spans[index].duration};
}

/* Only in an analysis's `end`. */
int64_t time_of_call(const struct fold *fold, struct timed_call call);

/* The amounts of work whose time is not known yet. Starts zeroed. */
struct pending_rates {
    VEC(struct waiting_amount) waiting;
};

/* Which measures a rate is made of. */
struct rate_measures {
    unsigned amount, time;
};

/* Counts the work of a call towards its group's rate, if it has a time. Call rates_end() in `end`.
 */
void rates_add(struct pending_rates *pending, const struct fold *fold,
               struct rate_measures measures, struct timed_call call, int64_t amount);
void rates_end(struct pending_rates *pending, const struct fold *fold,
               struct rate_measures measures);
