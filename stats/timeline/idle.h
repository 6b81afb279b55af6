/* Why a device stood idle. A gap is judged by the launch of the span that ends it. */
#pragma once

#include "base/intervals.h"
#include "stats/timeline/walk.h"

enum idle_cause {
    IDLE_HOST,    /* the launch call had not started */
    IDLE_LAUNCH,  /* it had not returned when the gap began */
    IDLE_QUEUED,  /* it had */
    IDLE_UNKNOWN, /* it is not in the file */
    IDLE_CAUSE_COUNT,
};

/* A device span before which its stream was idle, so that it may end a gap of the device. */
struct gap_end {
    const struct span *span;
    uint32_t launch; /* its CONTEXT_LAUNCH */
};

typedef VEC(struct gap_end) gap_end_list;

/* For one device. */
struct idle_judge {
    const struct walk *walk;
    const interval_list *busy;
    const gap_end_list *gap_ends;
    size_t next_interval, next_end;
    VEC(struct host_delay) delays;
};

/* The op whose self time it was while a device waited for the host; 0 for none. */
struct wait_key {
    uint32_t run, op;
};

/* Starts zeroed. Keys are numbered from 1. */
struct host_waits {
    struct interner index;
    VEC(int64_t) times;
};

/* Sorts `gap_ends`, and borrows its arguments. */
void idle_judge_init(struct idle_judge *judge, const struct walk *walk, const interval_list *busy,
                     gap_end_list *gap_ends);
/* Adds to `times` the gaps in `part`, which starts and ends where spans do. Parts come in order. */
void idle_judge_gaps(struct idle_judge *judge, struct interval part, uint32_t run,
                     int64_t times[static IDLE_CAUSE_COUNT]);
/* Adds to `waits` all that was IDLE_HOST, and frees the judge. */
void idle_judge_finish(struct idle_judge *judge, struct host_waits *waits);

static inline struct wait_key host_waits_key(const struct host_waits *waits, uint32_t number) {
    return *(const struct wait_key *)(const void *)interned(&waits->index, number).at;
}

void host_waits_free(struct host_waits *waits);
