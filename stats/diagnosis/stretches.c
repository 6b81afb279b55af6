#include "stats/diagnosis/stretches.h"

/* Each stretch asks every thread, so only the busiest stand in. */
enum { MOST_THREADS = 16 };

struct thread_place {
    const struct track *track;
    bool is_main;
    size_t next, next_op; /* among its spans */
    VEC(struct whereabouts) open;
    int64_t changed;            /* when it last entered or left a span */
    const struct span *last_op; /* the latest outermost one that it entered */
};

static int main_and_busiest_first(const void *left, const void *right) {
    const struct thread_place *a = left, *b = right;
    if (a->is_main != b->is_main)
        return a->is_main ? -1 : 1;
    return a->track->spans.len != b->track->spans.len
               ? ORDER(b->track->spans.len, a->track->spans.len)
               : ORDER(a->track, b->track);
}

/* Without markers, the busiest thread leads, but never autograd's, which only works when asked. */
static bool may_lead(const struct trace *trace, const struct track *track,
                     const struct site *marker) {
    if (marker)
        return marker->thread == track->thread;
    const struct site *first = span_site(trace, track->spans.at);
    return first->phase != PHASE_BACKWARD && !str_find(trace_text(trace, first->op), "Backward");
}

void host_cursor_init(struct host_cursor *c, const struct trace *trace,
                      const struct site_duty *duties, const struct runs *runs, uint32_t recording) {
    *c = (struct host_cursor){trace, duties, mem_alloc(trace->sites.len, sizeof(bool))};
    const struct site *marker = NULL;
    vec_each (each, &runs->recordings.at[recording].markers)
        if (each->span) {
            c->marks_run[each->span->site] = true;
            marker = span_site(trace, each->span);
        }
    vec_each (track, &trace->tracks)
        if (track->scope == SCOPE_HOST && track->spans.len > 0 &&
            runs_recording(runs, track->spans.at->site) == recording)
            vec_push(&c->threads, (struct thread_place){track, may_lead(trace, track, marker),
                                                        .changed = INT64_MIN});
    vec_sort(&c->threads, main_and_busiest_first);
    c->threads.len = MIN(c->threads.len, MOST_THREADS);
    for (size_t i = 0; i < c->threads.len; i++)
        c->threads.at[i].is_main = i == 0;
}

void host_cursor_free(struct host_cursor *c) {
    vec_each (thread, &c->threads)
        vec_free(&thread->open);
    vec_free(&c->threads);
    free(c->marks_run);
}

static bool is_op(const struct host_cursor *c, const struct thread_place *thread, size_t index) {
    const span_list *spans = &thread->track->spans;
    const struct span *span = &spans->at[index];
    const struct site_duty *duty = &c->duties[span->site];
    if (duty->duty == DUTY_WRAPPER || duty->duty == DUTY_INPUT || c->marks_run[span->site])
        return false;
    bool has_children =
        !thread->track->flat && index + 1 < spans->len && span[1].start < span_end(span);
    return !thread->is_main || !has_children || duty->is_always_op || duty->duty != DUTY_NONE;
}

static void leave_until(struct thread_place *thread, int64_t now) {
    for (; thread->open.len > 0 && span_end(vec_last(&thread->open).innermost) <= now;
         thread->open.len--)
        thread->changed = MAX(thread->changed, span_end(vec_last(&thread->open).innermost));
}

static void enter(const struct host_cursor *c, struct thread_place *thread, size_t index) {
    const struct span *span = &thread->track->spans.at[index];
    const struct site_duty *duty = &c->duties[span->site];
    leave_until(thread, span->start);
    if (thread->track->flat && thread->open.len > 0) {
        /* Of jobs that run side by side, the one that ends last holds the rest up. */
        if (span_end(span) <= span_end(vec_last(&thread->open).innermost))
            return;
        thread->open.len = 0;
    }
    struct whereabouts in =
        thread->open.len > 0 ? vec_last(&thread->open) : (struct whereabouts){0};
    bool is_scalar = duty->changes_type && in.op && c->duties[in.op->site].converts_scalars;
    in.innermost = span;
    if (!in.op && is_op(c, thread, index))
        thread->last_op = in.op = span;
    if (!in.op && !c->marks_run[span->site])
        in.annotation = span;
    if (!in.copy && duty->duty == DUTY_COPY && !is_scalar)
        in.copy = span;
    if (!in.input && duty->duty == DUTY_INPUT)
        in.input = span;
    vec_push(&thread->open, in);
    thread->changed = span->start;
}

/* Of the other threads, only the ops matter. */
static void pass_over_wrappers(const struct host_cursor *c, struct thread_place *thread) {
    while (!thread->is_main && thread->next < thread->track->spans.len &&
           !is_op(c, thread, thread->next))
        thread->next++;
}

/* Narrows `time` to the part around `now` in which the thread stays where it is. */
static struct whereabouts advance(const struct host_cursor *c, struct thread_place *thread,
                                  int64_t now, struct interval *time) {
    const span_list *spans = &thread->track->spans;
    pass_over_wrappers(c, thread);
    while (thread->next < spans->len && spans->at[thread->next].start <= now) {
        enter(c, thread, thread->next++);
        pass_over_wrappers(c, thread);
    }
    leave_until(thread, now);
    time->from = MAX(time->from, thread->changed);
    if (thread->next < spans->len)
        time->to = MIN(time->to, spans->at[thread->next].start);
    if (thread->open.len == 0)
        return (struct whereabouts){0};
    time->to = MIN(time->to, span_end(vec_last(&thread->open).innermost));
    return vec_last(&thread->open);
}

/* A span such as a build's "evaluate" lasts most of the recording, and only waits for the workers.
 */
static bool may_only_wait(const struct host_cursor *c, const struct thread_place *thread,
                          const struct span *op) {
    const span_list *spans = &thread->track->spans;
    if (!thread->is_main || c->duties[op->site].is_always_op)
        return false;
    return op->duration > (span_end(&vec_last(spans)) - spans->at->start) / 2;
}

struct stretch host_cursor_at(struct host_cursor *c, int64_t now) {
    struct stretch stretch = {{INT64_MIN, INT64_MAX}};
    vec_each (thread, &c->threads) {
        struct whereabouts in = advance(c, thread, now, &stretch.time);
        if (thread->is_main || in.op) {
            stretch.in = in;
            stretch.thread = thread->track->thread;
        }
        if (in.input || (in.op && !may_only_wait(c, thread, in.op)))
            break;
    }
    return stretch;
}

void host_cursor_neighbours(struct host_cursor *c, const struct span **before,
                            const struct span **after) {
    struct thread_place *thread = c->threads.at;
    const span_list *spans = &thread->track->spans;
    for (thread->next_op = MAX(thread->next_op, thread->next);
         thread->next_op < spans->len && !is_op(c, thread, thread->next_op);)
        thread->next_op++;
    *before = thread->last_op;
    *after = thread->next_op < spans->len ? &spans->at[thread->next_op] : NULL;
}
