/* The second kind of event beside the span: an instant at which a device's memory changed. Readers
 * keep them only where a query asks, apart from a refusal. */
#pragma once

#include <stdint.h>

#include "base/vec.h"

enum allocation_kind {
    BLOCK_CHANGED,   /* it was allocated, or with negative bytes freed */
    LEVEL_WAS_READ,  /* from a counter, which knows no blocks */
    REQUEST_REFUSED, /* for lack of memory */
};

struct allocation {
    int64_t time;
    uint64_t place;
    int64_t bytes;
    int64_t level;    /* after it, as the producer states it; else NO_NUMBER */
    uint64_t address; /* 0 if it is not known */
    uint32_t site;    /* one without spans, which has its thread and its device */
    enum allocation_kind kind;
};

typedef VEC(struct allocation) allocation_list;

/* By time, with ties in the order of the file. */
void allocations_sort(allocation_list *allocations);
