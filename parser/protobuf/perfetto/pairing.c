#include "parser/protobuf/perfetto/pairing.h"

/* An end's own place is not kept. Just after its begin, it pairs as it would have. */
static void take_apart_spans_after(struct pairing *p, int64_t time) {
    while (p->finished.len > 0 && span_end(&vec_last(&p->finished)) > time) {
        struct span begin = p->finished.at[--p->finished.len];
        struct span end = {span_end(&begin), 0, begin.place + 1, p->site_for_ends};
        begin.duration = 0;
        vec_push(&p->waiting, begin);
        vec_push(&p->waiting, end);
    }
}

/* Returns whether `time` is in order. */
static bool advance_to(struct pairing *p, int64_t time) {
    if (time >= p->latest) {
        p->latest = time;
        return true;
    }
    take_apart_spans_after(p, time);
    p->open = 0;
    return false;
}

void pairing_add_begin(struct pairing *p, struct span begin) {
    if (advance_to(p, begin.start))
        p->open++;
    vec_push(&p->waiting, begin);
}

void pairing_add_end(struct pairing *p, struct span end) {
    advance_to(p, end.start);
    if (p->open == 0) {
        vec_push(&p->waiting, end);
        return;
    }
    p->open--;
    p->site_for_ends = end.site;
    struct span span = p->waiting.at[--p->waiting.len];
    span.duration = end.start - span.start;
    vec_push(&p->finished, span);
}

void pairing_add_other(struct pairing *p, struct span record) {
    advance_to(p, record.start);
    p->open = 0;
    vec_push(&p->waiting, record);
}

void pairing_add_loss(struct pairing *p, struct span loss) {
    advance_to(p, loss.start);
    p->open = 0;
    vec_push(&p->losses, loss);
}

span_list pairing_finish(struct pairing *p, struct matcher *matcher) {
    if (!matcher->file_order)
        spans_sort(&p->losses);
    matcher->losses = p->losses;
    match_stack(matcher, &p->waiting, 0);
    spans_shrink(&p->waiting);
    span_list spans = p->finished;
    p->finished = (span_list){0};
    vec_append(&spans, p->waiting.at, p->waiting.len);
    spans_shrink(&spans);
    pairing_free(p);
    return spans;
}

void pairing_free(struct pairing *p) {
    vec_free(&p->finished);
    vec_free(&p->waiting);
    vec_free(&p->losses);
}
