/* What the instants of each run went to. docs/findings.md gives the rules in words. */
#pragma once

#include "base/intervals.h"
#include "base/tuples.h"
#include "trace/origin.h"

enum cost_kind {
    COST_INPUT,
    COST_OUTSIDE_OPS,
    COST_HOST_OP,
    COST_OVERHEAD,
    COST_SYNC,
    COST_COMMUNICATION,
    COST_COPY,
    COST_FALLBACK,
    COST_SCALAR,
    COST_HOT_OP,
    COST_KIND_COUNT,
};

/* What a cost's subject names. */
enum subject_kind { AN_OP, A_KERNEL, A_LAUNCHER, A_FUNCTION, AN_ANNOTATION, A_GAP_BETWEEN_OPS };

/* Its texts are strings of the tally, or 0. */
struct cost_key {
    uint32_t kind, subject_kind; /* those enums, as a tuple holds them */
    uint32_t subject;
    uint32_t next_op; /* after a gap, whose subject is the op before it */
    uint32_t source, family;
    uint32_t
        neighbour; /* the function that ran instead, in a stretch that is mostly the subject's */
};

struct cost {
    struct cost_key key;
    uint32_t run; /* from 0 */
    int64_t time;
};

/* Of one recording. Without markers it has one run, and so has a ready-made table. */
struct ledger {
    uint32_t origin;
    uint32_t device; /* whose instants these are; 0 if they are the host's */
    bool is_on_device, is_table, has_frames;
    interval_list windows;  /* by run, from 0 */
    time_list idle;         /* of the device, likewise */
    VEC(struct cost) costs; /* what they leave of a window is unexplained */
    struct tuples index;    /* of those, while they are added */
};

void ledger_charge(struct ledger *ledger, struct cost_key key, uint32_t run, int64_t time);
void ledger_free(struct ledger *ledger);
