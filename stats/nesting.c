#include "stats/nesting.h"

/* Producers round starts and durations apart, so a child can seem to outlast its parent by this. */
enum { TOLERANCE_NS = 1000 };

struct open_span {
    size_t index;
    int64_t end;
    size_t children;
};

static inline void close_span(struct nesting *n, const struct trace *trace, const span_list *spans,
                              const struct open_span *open) {
    if (open->children != 1)
        return;
    size_t child = open->index + 1; /* a first child comes straight after its parent */
    const struct site *inner = &trace->sites.at[spans->at[child].site];
    if (inner->merges && inner->tag == trace->sites.at[spans->at[open->index].site].tag) {
        n->self.at[open->index] += n->self.at[child];
        n->self.at[child] = MERGED;
    }
}

static void warn_overlap(struct trace *trace, const struct span *span, const struct span *other) {
    struct str name = trace_text(trace, trace->sites.at[span->site].key[KEY_OP]);
    struct str other_name = trace_text(trace, trace->sites.at[other->site].key[KEY_OP]);
    trace_warn(trace, WARN_OVERLAP, span->place, "'%.*s' starts inside '%.*s' and outlasts it",
               STR_BRIEF(name), STR_BRIEF(other_name));
}

void nest(struct nesting *n, struct trace *trace, const span_list *spans) {
    n->self.len = n->depth.len = n->stack.len = 0;
    vec_reserve(&n->self, spans->len);
    vec_reserve(&n->depth, spans->len);
    int64_t *self = n->self.at, now = 0; /* the time up to which self time is handed out */
    for (size_t i = 0; i <= spans->len; i++) {
        bool is_last = i == spans->len; /* one more round, to close what is still open */
        int64_t start = is_last ? INT64_MAX : spans->at[i].start;
        int64_t end = is_last ? INT64_MAX : span_end(&spans->at[i]);
        const struct span *outlasted = NULL;
        /* Ends never rise up the stack, so the top is what covers `now`. */
        for (; n->stack.len > 0; n->stack.len--) {
            struct open_span *top = &vec_last(&n->stack);
            int64_t until = MIN(top->end, start);
            self[top->index] += until - now;
            now = until;
            if (top->end > start && top->end >= end) {
                top->children++;
                break;
            }
            if (top->end > start && end - top->end > TOLERANCE_NS)
                outlasted = &spans->at[top->index];
            close_span(n, trace, spans, top);
        }
        if (is_last)
            break;
        if (outlasted)
            warn_overlap(trace, &spans->at[i], outlasted);
        now = start;
        self[i] = 0;
        n->depth.at[i] = (uint32_t)n->stack.len;
        vec_push(&n->stack, (struct open_span){i, end, 0});
    }
    n->self.len = n->depth.len = spans->len;
}

void nesting_free(struct nesting *n) {
    vec_free(&n->self);
    vec_free(&n->depth);
    vec_free(&n->stack);
}
