/* What the host did at each instant: what its main thread was in, or while that is in no op, the op
 * of another thread, which covers autograd, Gloo and XLA. */
#pragma once

#include "stats/timeline/runs.h"
#include "trace/duties.h"

/* Where a thread is. Each may be NULL. */
struct whereabouts {
    const struct span *innermost;
    const struct span *op, *copy, *input; /* the outermost of each */
    const struct span *annotation;        /* the innermost span that is no op and marks no run */
};

/* An unbroken piece of self time. */
struct stretch {
    struct interval time;
    struct whereabouts in;
    uint32_t thread;
};

/* It only goes forward. */
struct host_cursor {
    const struct trace *trace;
    const struct site_duty *duties;
    bool *marks_run;                  /* by site */
    VEC(struct thread_place) threads; /* the main one first; none if the recording has no host */
};

/* Borrows its arguments. */
void host_cursor_init(struct host_cursor *cursor, const struct trace *trace,
                      const struct site_duty *duties, const struct runs *runs, uint32_t recording);
void host_cursor_free(struct host_cursor *cursor);

/* The one that holds `now`. */
struct stretch host_cursor_at(struct host_cursor *cursor, int64_t now);
/* The main thread's outermost ops before and after that stretch. Each may be NULL. */
void host_cursor_neighbours(struct host_cursor *cursor, const struct span **before,
                            const struct span **after);
