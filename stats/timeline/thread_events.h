/* A trace's allocations thread by thread, each in the order of time. */
#pragma once

#include "trace/trace.h"

/* Starts zeroed. */
struct thread_events {
    const struct trace *trace;
    uint32_t *indices; /* into the trace's allocations */
    id_list ends;      /* among those, by thread */
};

/* Positions in `indices`. */
struct event_range {
    uint32_t from, to;
};

void thread_events_init(struct thread_events *events, const struct trace *trace);
void thread_events_free(struct thread_events *events);

struct event_range thread_events_of(const struct thread_events *events, uint32_t thread);
/* The first position in `range` whose time is `time` or later. */
uint32_t thread_events_seek(const struct thread_events *events, struct event_range range,
                            int64_t time);

static inline const struct allocation *thread_event_at(const struct thread_events *events,
                                                       uint32_t position) {
    return &events->trace->allocations.at[events->indices[position]];
}

static inline bool is_on_cpu(const struct trace *trace, const struct allocation *event) {
    return str_starts(trace_text(trace, trace->sites.at[event->site].device), "cpu");
}
