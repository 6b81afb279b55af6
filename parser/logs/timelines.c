#include "parser/logs/timelines.h"

#include "trace/match.h"

typedef VEC(size_t) index_list;

struct thread_gaps {
    size_t losses_seen;
    index_list resumptions; /* the first record after each loss */
};

/* The spans of one track that lie on one timeline, and were matched together. */
struct segment {
    size_t track, first, end, timeline;
};

struct time_range {
    bool has_spans;
    int64_t start, end, shift;
};

struct pairing {
    struct matcher matcher;
    VEC(struct segment) segments;
    size_t timeline_count;
};

void timelines_add(struct timelines *t, struct span span) {
    uint32_t track = span_site(t->trace, &span)->track;
    span_list *records = &t->trace->tracks.at[track].spans;
    struct thread_gaps *gaps = vec_slot(&t->gaps, track);
    if (gaps->losses_seen != t->losses && records->len > 0)
        vec_push(&gaps->resumptions, records->len);
    gaps->losses_seen = t->losses;
    vec_push(records, span);
}

void timelines_note_loss(struct timelines *t) {
    t->losses++;
}

static enum role role_of(const struct matcher *m, const struct span *record) {
    return span_site(m->trace, record)->role;
}

static bool markers_go_back(const struct matcher *m, span_list records) {
    int64_t latest = INT64_MIN;
    vec_each (record, &records) {
        if (role_of(m, record) == ROLE_SPAN)
            continue;
        if (record->start < latest)
            return true;
        latest = record->start;
    }
    return false;
}

/* Adds the pushes at which nothing is open and the clock goes back. A push that goes back right
 * after a pop without one shows lines that are merely out of order: then it returns false. */
static bool find_steps_back(const struct matcher *m, span_list records, const uint64_t *partners,
                            index_list *steps) {
    size_t open = 0;
    int64_t latest = INT64_MIN;
    bool follows_orphan = false;
    for (size_t i = 0; i < records.len; i++) {
        enum role role = role_of(m, &records.at[i]);
        if (role == ROLE_SPAN)
            continue;
        if (role == ROLE_PUSH && open == 0 && records.at[i].start < latest) {
            if (follows_orphan)
                return false;
            vec_push(steps, i);
        }
        follows_orphan = role == ROLE_POP && partners[i] == 0;
        if (role == ROLE_PUSH)
            open++;
        else if (!follows_orphan)
            open--;
        latest = records.at[i].start;
    }
    return true;
}

static int by_place(const void *left, const void *right) {
    return ORDER(((const struct span *)left)->place, ((const struct span *)right)->place);
}

static bool time_pairs_alike(struct matcher *m, span_list records, const uint64_t *partners) {
    span_list sorted = {0};
    vec_append(&sorted, records.at, records.len);
    spans_sort(&sorted);
    uint64_t *by_time = match_partners(m, sorted);
    bool alike = true;
    for (size_t i = 0; i < sorted.len && alike; i++) {
        const struct span *same =
            bsearch(&sorted.at[i], records.at, records.len, sizeof *records.at, by_place);
        alike = by_time[i] == partners[same - records.at];
    }
    free(by_time);
    vec_free(&sorted);
    return alike;
}

/* The indexes of the pushes that begin a timeline. */
static index_list find_restarts(struct matcher *m, span_list records) {
    index_list restarts = {0};
    if (!markers_go_back(m, records))
        return restarts;
    uint64_t *partners = match_partners(m, records);
    if (!find_steps_back(m, records, partners, &restarts) || time_pairs_alike(m, records, partners))
        restarts.len = 0;
    free(partners);
    return restarts;
}

/* Matches `records`, which lie at or after the end of `spans` in the same array, into `spans`. */
static void match_segment(struct pairing *p, span_list *spans, span_list records, size_t track,
                          size_t timeline) {
    size_t first = spans->len;
    memmove(spans->at + first, records.at, records.len * sizeof *records.at);
    spans->len += records.len;
    match_stack(&p->matcher, spans, first);
    vec_push(&p->segments, (struct segment){track, first, spans->len, timeline});
    p->timeline_count = MAX(p->timeline_count, timeline + 1);
}

static span_list part_of(span_list records, size_t first, size_t end) {
    return (span_list){records.at + first, end - first, 0};
}

static void match_track(struct pairing *p, size_t track, index_list *resumptions) {
    span_list *spans = &p->matcher.trace->tracks.at[track].spans, all = *spans;
    spans->len = 0;
    size_t timeline = 0, first = 0;
    int64_t before_loss = INT64_MIN;
    vec_push(resumptions, all.len);
    vec_each (end, resumptions) {
        span_list unbroken = part_of(all, first, *end);
        first = *end;
        if (role_of(&p->matcher, unbroken.at) != ROLE_SPAN && unbroken.at[0].start < before_loss)
            timeline++;
        before_loss = vec_last(&unbroken).start;

        index_list restarts = find_restarts(&p->matcher, unbroken);
        size_t from = 0;
        vec_each (restart, &restarts) {
            match_segment(p, spans, part_of(unbroken, from, *restart), track, timeline++);
            from = *restart;
        }
        match_segment(p, spans, part_of(unbroken, from, unbroken.len), track, timeline);
        vec_free(&restarts);
    }
    spans_shrink(spans);
}

static span_list spans_of(const struct trace *trace, const struct segment *segment) {
    span_list spans = trace->tracks.at[segment->track].spans;
    return segment->first < segment->end ? part_of(spans, segment->first, segment->end)
                                         : (span_list){0};
}

static void widen(struct time_range *range, span_list spans) {
    vec_each (span, &spans) {
        range->start = range->has_spans ? MIN(range->start, span->start) : span->start;
        range->end = range->has_spans ? MAX(range->end, span_end(span)) : span_end(span);
        range->has_spans = true;
    }
}

/* Gives each the shift that makes it follow the one before. False if they do not fit. */
static bool line_up(struct time_range *ranges, size_t count) {
    const struct time_range *previous = NULL;
    for (struct time_range *range = ranges; range < ranges + count; range++) {
        if (!range->has_spans)
            continue;
        range->shift = previous ? previous->end - range->start : 0;
        if (__builtin_add_overflow(range->end, range->shift, &range->end) ||
            range->end >= DECIMAL_LIMIT)
            return false;
        previous = range;
    }
    return true;
}

static void lay_end_to_end(const struct pairing *p, struct trace *trace) {
    struct time_range *ranges = mem_alloc(p->timeline_count, sizeof *ranges);
    vec_each (segment, &p->segments)
        widen(&ranges[segment->timeline], spans_of(trace, segment));
    if (line_up(ranges, p->timeline_count)) {
        vec_each (segment, &p->segments) {
            span_list spans = spans_of(trace, segment);
            vec_each (span, &spans)
                span->start += ranges[segment->timeline].shift;
        }
    } else {
        error_set(trace->err, "its timelines together last longer than can be counted");
    }
    free(ranges);
}

void timelines_finish(struct timelines *t) {
    struct pairing pairing = {.matcher.trace = t->trace};
    for (size_t track = 0; track < t->gaps.len; track++) {
        if (t->trace->tracks.at[track].spans.len > 0)
            match_track(&pairing, track, &t->gaps.at[track].resumptions);
        vec_free(&t->gaps.at[track].resumptions);
    }
    if (pairing.timeline_count > 1)
        lay_end_to_end(&pairing, t->trace);
    matcher_free(&pairing.matcher);
    vec_free(&pairing.segments);
    vec_free(&t->gaps);
}
