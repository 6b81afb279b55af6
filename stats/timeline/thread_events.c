#include "stats/timeline/thread_events.h"

void thread_events_init(struct thread_events *events, const struct trace *trace) {
    const allocation_list *all = &trace->allocations;
    if (all->len >= UINT32_MAX)
        mem_exhausted();
    *events = (struct thread_events){trace, mem_alloc(all->len, sizeof(uint32_t))};
    vec_each (event, all)
        ++*vec_slot(&events->ends, trace->sites.at[event->site].thread);
    uint32_t start = 0;
    vec_each (end, &events->ends) { /* each is the start of its thread, until that is filled */
        uint32_t count = *end;
        *end = start;
        start += count;
    }
    for (uint32_t i = 0; i < all->len; i++)
        events->indices[events->ends.at[trace->sites.at[all->at[i].site].thread]++] = i;
}

void thread_events_free(struct thread_events *events) {
    free(events->indices);
    vec_free(&events->ends);
    *events = (struct thread_events){0};
}

struct event_range thread_events_of(const struct thread_events *events, uint32_t thread) {
    if (thread >= events->ends.len)
        return (struct event_range){0};
    return (struct event_range){thread > 0 ? events->ends.at[thread - 1] : 0,
                                events->ends.at[thread]};
}

uint32_t thread_events_seek(const struct thread_events *events, struct event_range range,
                            int64_t time) {
    while (range.from < range.to) {
        uint32_t middle = range.from + (range.to - range.from) / 2;
        if (thread_event_at(events, middle)->time < time)
            range.from = middle + 1;
        else
            range.to = middle;
    }
    return range.from;
}
