/* Which span owns each allocation: the innermost op or annotation around it on its thread, or the
 * outermost of the `aten::` ops directly around that. */
#pragma once

#include "stats/fold.h"
#include "stats/timeline/thread_events.h"

struct owner {
    uint32_t group; /* 0 if the filters drop it */
    uint32_t op;
};

/* Starts zeroed. */
struct owners {
    uint32_t *of_events; /* by allocation: a number in `distinct`, or 0 for none */
    struct tuples distinct;

    struct thread_events events;
    bool has_ops; /* the trace says which spans are ops; else all are */
    const struct track *track;
    struct event_range waiting; /* its events that have no owner yet */
    VEC(struct open_owner) open;
};

void owners_begin(struct owners *owners, const struct fold *fold);
void owners_add_slice(struct owners *owners, const struct fold *fold, const struct slice *slice);
/* After the last slice. */
void owners_finish(struct owners *owners);
void owners_free(struct owners *owners);

/* Of the allocation at `index`. Both fields are 0 if it has none. */
struct owner owners_at(const struct owners *owners, size_t index);
