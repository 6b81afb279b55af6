#include "stats/timeline/idle.h"

/* After a launch call has returned, a driver needs about this long to start its span. */
enum { LAUNCH_LATENCY_NS = 100000 };

/* A time in which the device waited for a thread of the host to come to its launch. */
struct host_delay {
    struct interval interval;
    uint32_t track, run;
};

static inline bool starts_earlier(const struct gap_end *a, const struct gap_end *b) {
    return span_compare(a->span, b->span) < 0;
}

#define SORT_ITEM struct gap_end
#define SORT_PRECEDES starts_earlier
#include "base/merge_sort.h"

void idle_judge_init(struct idle_judge *judge) {
    merge_sort(judge->gap_ends->at, judge->gap_ends->len);
}

static uint32_t launch_that_ends(struct idle_judge *judge, struct interval gap) {
    const struct gap_end *gap_ends = judge->gap_ends->at;
    while (gap_ends[judge->next_end].span->start < gap.to)
        judge->next_end++;
    assert(judge->next_end < judge->gap_ends->len);
    return gap_ends[judge->next_end].launch;
}

static struct interval within(struct interval part, int64_t from, int64_t to) {
    from = MIN(MAX(from, part.from), part.to);
    return (struct interval){from, MIN(MAX(to, from), part.to)};
}

static int64_t length_of(struct interval interval) {
    return interval.to - interval.from;
}

static void blame_host(struct idle_judge *judge, struct interval time) {
    if (judge->hosts_fault && length_of(time) > 0)
        intervals_add(judge->hosts_fault, time);
}

static void wait_for_host(struct idle_judge *judge, struct host_delay delay, int64_t *times) {
    times[IDLE_HOST] += length_of(delay.interval);
    if (length_of(delay.interval) > 0)
        vec_push(&judge->delays, delay);
    blame_host(judge, delay.interval);
}

/* Only `part` of the gap counts, but all of it decides the cause. */
static void judge_gap(struct idle_judge *judge, struct interval gap, struct interval part,
                      uint32_t run, int64_t *times) {
    uint32_t launch = launch_that_ends(judge, gap);
    if (!is_a_launch(launch)) {
        times[IDLE_UNKNOWN] += length_of(part);
        return;
    }
    const struct span *call = walk_host_span(judge->walk, launch - 1);
    int64_t queued = span_end(call) > gap.from ? span_end(call) + LAUNCH_LATENCY_NS : call->start;
    wait_for_host(judge,
                  (struct host_delay){within(part, part.from, call->start),
                                      callers_track_of(&judge->walk->callers, launch - 1), run},
                  times);
    int64_t launching = length_of(within(part, call->start, queued));
    blame_host(judge, within(part, call->start, queued));
    times[IDLE_LAUNCH] += launching;
    times[IDLE_QUEUED] += length_of(within(part, queued, part.to));
    if (launching > judge->slowest.time)
        judge->slowest = (struct slow_launch){launching, span_site(judge->walk->trace, call)->op};
}

static void judge_last_gap(struct idle_judge *judge, struct interval part, uint32_t run,
                           int64_t *times) {
    if (!judge->has_launches) {
        times[IDLE_UNKNOWN] += length_of(part);
        return;
    }
    const struct trace *trace = judge->walk->trace;
    uint32_t track = trace_find_track(trace, judge->last_thread, SCOPE_HOST, false);
    wait_for_host(judge, (struct host_delay){part, track, run}, times);
}

void idle_judge_gaps(struct idle_judge *judge, struct interval part, uint32_t run,
                     int64_t times[static IDLE_CAUSE_COUNT]) {
    const interval_list *busy = judge->busy;
    for (; judge->next_gap <= busy->len; judge->next_gap++) {
        bool is_last = judge->next_gap == busy->len;
        struct interval gap = {judge->next_gap > 0 ? busy->at[judge->next_gap - 1].to
                                                   : judge->wall.from,
                               is_last ? judge->wall.to : busy->at[judge->next_gap].from};
        struct interval shared = within(part, gap.from, gap.to);
        if (length_of(shared) > 0 && is_last)
            judge_last_gap(judge, shared, run, times);
        else if (length_of(shared) > 0)
            judge_gap(judge, gap, shared, run, times);
        if (gap.to > part.to)
            break;
    }
}

/* Goes forward through one thread. An instant belongs to the covering span that comes last. */
struct thread_cursor {
    size_t next;
    VEC(const struct span *) open;
};

/* The span that has `now`, or NULL. Lowers `until` to where that may change. */
static const struct span *owner_at(struct thread_cursor *cursor, const span_list *spans,
                                   int64_t now, int64_t *until) {
    for (; cursor->next < spans->len && spans->at[cursor->next].start <= now; cursor->next++)
        if (span_end(&spans->at[cursor->next]) > now)
            vec_push(&cursor->open, &spans->at[cursor->next]);
    while (cursor->open.len > 0 && span_end(vec_last(&cursor->open)) <= now)
        cursor->open.len--;
    if (cursor->next < spans->len)
        *until = MIN(*until, spans->at[cursor->next].start);
    if (cursor->open.len == 0)
        return NULL;
    *until = MIN(*until, span_end(vec_last(&cursor->open)));
    return vec_last(&cursor->open);
}

static void add_delay(struct host_waits *waits, const struct trace *trace,
                      struct thread_cursor *cursor, const struct host_delay *delay) {
    span_list spans =
        delay->track != NO_TRACK ? trace->tracks.at[delay->track].spans : (span_list){0};
    for (int64_t now = delay->interval.from, until; now < delay->interval.to; now = until) {
        until = delay->interval.to;
        const struct span *owner = owner_at(cursor, &spans, now, &until);
        struct wait_key key = {delay->run, owner ? span_site(trace, owner)->op : 0};
        uint32_t number = intern(&waits->index, BYTES_OF(key));
        *vec_slot(&waits->times, number) += until - now;
    }
}

void idle_judge_finish(struct idle_judge *judge, struct host_waits *waits) {
    VEC(struct thread_cursor) cursors = {0}; /* by 1 + the track, which is 0 for none */
    vec_each (delay, &judge->delays)
        add_delay(waits, judge->walk->trace, vec_slot(&cursors, (uint32_t)(delay->track + 1)),
                  delay);
    vec_each (cursor, &cursors)
        vec_free(&cursor->open);
    vec_free(&cursors);
    vec_free(&judge->delays);
}

void host_waits_free(struct host_waits *waits) {
    intern_free(&waits->index);
    vec_free(&waits->times);
}
