/* Charges time to what the host did in it. */
#pragma once

#include "stats/diagnosis/ledger.h"
#include "stats/diagnosis/stretches.h"
#include "stats/fold.h"

/* A call that waited for the device, after which the host had lost its lead. */
struct blocking_call {
    const struct span *span;
    uint32_t op, source; /* that it was made in */
};

typedef VEC(struct blocking_call) blocking_list;

/* Set the fields up to `blocking`, which are borrowed, and zero the rest. */
struct host_judge {
    const struct fold *fold;
    struct ledger *ledger;
    struct host_cursor *cursor;
    const blocking_list *blocking; /* in the order of their ends */

    size_t next_blocking;
    int64_t lost_lead; /* what the latest of those may still claim */
};

/* `time` lies in one run, after any that was charged before. On a device it is idle time. */
void host_charge(struct host_judge *judge, struct interval time, uint32_t run);

/* The key `family` of a span. */
uint32_t family_of_span(const struct fold *fold, const struct span *span);
