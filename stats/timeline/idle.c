#include "stats/timeline/idle.h"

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

void idle_judge_init(struct idle_judge *judge, const struct walk *walk, const interval_list *busy,
                     gap_end_list *gap_ends) {
    merge_sort(gap_ends->at, gap_ends->len);
    *judge = (struct idle_judge){walk, busy, gap_ends, .next_interval = 1};
}

static uint32_t launch_that_ends(struct idle_judge *judge, struct interval gap) {
    const struct gap_end *gap_ends = judge->gap_ends->at;
    while (gap_ends[judge->next_end].span->start < gap.to)
        judge->next_end++;
    assert(judge->next_end < judge->gap_ends->len);
    return gap_ends[judge->next_end].launch;
}

static void judge_gap(struct idle_judge *judge, struct interval gap, uint32_t run, int64_t *times) {
    uint32_t launch = launch_that_ends(judge, gap);
    if (!is_a_launch(launch)) {
        times[IDLE_UNKNOWN] += gap.to - gap.from;
        return;
    }
    const struct span *call = walk_host_span(judge->walk, launch - 1);
    int64_t called = MIN(MAX(call->start, gap.from), gap.to);
    times[IDLE_HOST] += called - gap.from;
    times[span_end(call) > gap.from ? IDLE_LAUNCH : IDLE_QUEUED] += gap.to - called;
    if (called > gap.from)
        vec_push(&judge->delays,
                 (struct host_delay){
                     {gap.from, called}, callers_track_of(&judge->walk->callers, launch - 1), run});
}

void idle_judge_gaps(struct idle_judge *judge, struct interval part, uint32_t run,
                     int64_t times[static IDLE_CAUSE_COUNT]) {
    for (; judge->next_interval < judge->busy->len; judge->next_interval++) {
        const struct interval *after = &judge->busy->at[judge->next_interval];
        struct interval gap = {after[-1].to, after->from};
        if (gap.to > part.to)
            break;
        if (gap.from >= part.from)
            judge_gap(judge, gap, run, times);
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
    for (int64_t now = delay->interval.from, until; now < delay->interval.to; now = until) {
        until = delay->interval.to;
        const struct span *owner =
            owner_at(cursor, &trace->tracks.at[delay->track].spans, now, &until);
        struct wait_key key = {delay->run, owner ? span_site(trace, owner)->op : 0};
        uint32_t number = intern(&waits->index, BYTES_OF(key));
        *vec_slot(&waits->times, number) += until - now;
    }
}

void idle_judge_finish(struct idle_judge *judge, struct host_waits *waits) {
    VEC(struct thread_cursor) cursors = {0}; /* by track */
    vec_each (delay, &judge->delays)
        add_delay(waits, judge->walk->trace, vec_slot(&cursors, delay->track), delay);
    vec_each (cursor, &cursors)
        vec_free(&cursor->open);
    vec_free(&cursors);
    vec_free(&judge->delays);
}

void host_waits_free(struct host_waits *waits) {
    intern_free(&waits->index);
    vec_free(&waits->times);
}
