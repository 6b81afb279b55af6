/* Why a device stood idle. A gap is judged by the launch of the span that ends it. */
#pragma once

#include "base/intervals.h"
#include "stats/timeline/walk.h"

enum idle_cause {
    IDLE_HOST,    /* the launch call had not started */
    IDLE_LAUNCH,  /* it had not returned when the gap began, or only just */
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

/* The longest time that one launch call kept a device waiting. */
struct slow_launch {
    int64_t time;
    uint32_t op;
};

/* For one device. Set the fields up to `hosts_fault`, which are borrowed, and zero the rest. */
struct idle_judge {
    const struct walk *walk;
    const interval_list *busy;
    gap_end_list *gap_ends;
    struct interval wall; /* all the device's time */
    bool has_launches;
    uint32_t last_thread; /* that is waited for after the last span */

    interval_list *hosts_fault; /* gets all that is IDLE_HOST or IDLE_LAUNCH; may be NULL */

    size_t next_gap, next_end;
    VEC(struct host_delay) delays;
    struct slow_launch slowest;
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

void idle_judge_init(struct idle_judge *judge);
/* Adds to `times` what lies of the gaps in `part`. Parts come in order. */
void idle_judge_gaps(struct idle_judge *judge, struct interval part, uint32_t run,
                     int64_t times[static IDLE_CAUSE_COUNT]);
/* Adds to `waits` all that was IDLE_HOST, and frees the judge. */
void idle_judge_finish(struct idle_judge *judge, struct host_waits *waits);

static inline struct wait_key host_waits_key(const struct host_waits *waits, uint32_t number) {
    return *(const struct wait_key *)(const void *)interned(&waits->index, number).at;
}

void host_waits_free(struct host_waits *waits);
