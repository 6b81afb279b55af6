#include "stats/timeline/nesting.h"

enum {
    TOLERANCE_NS = 1000, /* producers round starts and durations apart, so a child may overhang */
    USUAL_BATCH = 1536,  /* so that most are handed on as one slice */
};

struct open_span {
    size_t index;
    int64_t end;
    size_t children;
};

/* An only child comes straight after its parent. */
static void merge_only_child(const struct trace *trace, const struct span *parent, int64_t *self) {
    const struct site *inner = &trace->sites.at[parent[1].site];
    if (inner->merges && inner->tag == trace->sites.at[parent->site].tag) {
        self[0] += self[1];
        self[1] = MERGED;
    }
}

static void warn_overlap(struct warnings *warnings, const struct trace *trace,
                         const struct span *span, const struct span *other) {
    struct str name = trace_text(trace, trace->sites.at[span->site].op);
    struct str other_name = trace_text(trace, trace->sites.at[other->site].op);
    struct str file = trace_text(trace, site_key(trace, span_site(trace, span), KEY_FILE));
    warn_at(warnings, file.at ? file.at : trace->path, trace->place_unit, WARN_OVERLAP, span->place,
            "'%.*s' starts inside '%.*s' and outlasts it", STR_BRIEF(name), STR_BRIEF(other_name));
}

size_t nest(struct nesting *n, const struct trace *trace, const struct span *spans, size_t count,
            struct warnings *warnings) {
    vec_reserve(&n->self, count); /* room that is never touched costs nothing */
    vec_reserve(&n->depth, count);
    int64_t *self = n->self.at, now = 0; /* the time up to which self time is handed out */
    for (size_t i = 0, depth = 0;; i++) {
        int64_t start = i < count ? spans[i].start : INT64_MAX;
        int64_t end = i < count ? span_end(&spans[i]) : INT64_MAX;
        const struct span *outlasted = NULL;
        /* The top is what covers `now`, unless a child that overhangs it has passed its end. */
        for (; depth > 0; depth--) {
            struct open_span *top = &n->stack.at[depth - 1];
            int64_t until = MAX(now, MIN(top->end, start));
            self[top->index] += until - now;
            now = until;
            if (top->end > start && end - top->end <= trace->overhang) {
                top->children++;
                break;
            }
            if (top->end - trace->rounding > start && end - top->end > TOLERANCE_NS)
                outlasted = &spans[top->index];
            if (top->children == 1)
                merge_only_child(trace, &spans[top->index], &self[top->index]);
        }
        if (outlasted && warnings)
            warn_overlap(warnings, trace, &spans[i], outlasted);
        if (i == count || (depth == 0 && i >= USUAL_BATCH))
            return i;
        now = start;
        self[i] = 0;
        n->depth.at[i] = (uint32_t)depth;
        n->stack.len = depth++;
        vec_push(&n->stack, (struct open_span){i, end, 0});
    }
}

void nesting_free(struct nesting *n) {
    vec_free(&n->self);
    vec_free(&n->depth);
    vec_free(&n->stack);
}
