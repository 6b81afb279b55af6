#include "stats/analyses/net_memory.h"

#include "stats/fold.h"
#include "stats/timeline/thread_events.h"

enum place { ON_CPU, ON_DEVICE, PLACE_COUNT };

static const enum measure measures[PLACE_COUNT] = {MEASURE_MEMORY, MEASURE_DEVICE_MEMORY};

struct net_memory {
    struct thread_events events;
    /* By position: the bytes before it. They may wrap, since only differences count. */
    uint64_t *so_far[PLACE_COUNT];   /* NULL for a place without blocks */
    VEC(struct event_range) counted; /* by group: the latest events that it has */
};

static void begin(void *state, const struct fold *fold) {
    struct net_memory *s = state;
    size_t count = fold->trace->allocations.len;
    thread_events_init(&s->events, fold->trace);
    for (uint32_t i = 0; i < count; i++) {
        const struct allocation *event = thread_event_at(&s->events, i);
        if (event->kind != BLOCK_CHANGED)
            continue;
        uint64_t **so_far = &s->so_far[is_on_cpu(fold->trace, event) ? ON_CPU : ON_DEVICE];
        if (!*so_far)
            *so_far = mem_alloc(count + 1, sizeof **so_far);
        (*so_far)[i + 1] = (uint64_t)event->bytes;
    }
    for (enum place place = 0; place < PLACE_COUNT; place++)
        for (size_t i = 0; s->so_far[place] && i < count; i++)
            s->so_far[place][i + 1] += s->so_far[place][i];
}

static void add_slice(void *state, const struct fold *fold, const struct slice *slice,
                      const uint32_t *groups) {
    struct net_memory *s = state;
    enum scope scope = slice->track->scope;
    if (fold->trace->allocations.len == 0 || (scope != SCOPE_HOST && scope != SCOPE_PYTHON))
        return;
    struct event_range thread = thread_events_of(&s->events, slice->track->thread);
    for (size_t i = 0; i < slice->count; i++) {
        if (groups[i] == 0)
            continue;
        struct event_range own = {
            thread_events_seek(&s->events, thread, slice->spans[i].start),
            thread_events_seek(&s->events, thread, span_end(&slice->spans[i]))};
        struct event_range *counted = vec_slot(&s->counted, groups[i]);
        if (own.from >= counted->from &&
            own.from < counted->to) /* it starts inside a span of its row */
            own = (struct event_range){MIN(counted->to, own.to), own.to};
        else
            counted->from = counted->to = own.from;
        counted->to = MAX(counted->to, own.to);
        for (enum place place = 0; place < PLACE_COUNT; place++)
            if (s->so_far[place])
                fold_add_to_span(fold, slice, groups, i, measures[place],
                                 (int64_t)(s->so_far[place][own.to] - s->so_far[place][own.from]));
    }
}

static void end(void *state, MAYBE_UNUSED const struct fold *fold) {
    struct net_memory *s = state;
    thread_events_free(&s->events);
    free(s->so_far[ON_CPU]);
    free(s->so_far[ON_DEVICE]);
    vec_free(&s->counted);
}

const struct analysis net_memory_analysis = {.needs_allocations = true,
                                             .state_size = sizeof(struct net_memory),
                                             .begin = begin,
                                             .slice = add_slice,
                                             .end = end};
