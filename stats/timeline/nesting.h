/* Which span lies in which, and whose time each instant is.
 *
 * An instant belongs to the covering span that comes last in the order of spans_sort(). A span's
 * parent is the last before it that ends after its start and no earlier than its end, less
 * the overhang that the trace allows. */
#pragma once

#include "trace/trace.h"

/* The self time of a span that was merged into its parent, and counts no more. */
enum { MERGED = -1 };

/* Starts zeroed, and is reused from track to track. */
struct nesting {
    VEC(int64_t) self;   /* of each span */
    VEC(uint32_t) depth; /* how many ancestors it has; its parent is the last one less deep */
    VEC(struct open_span) stack;
};

static inline bool track_nests(const struct track *track) {
    if (track->nests)
        return true;
    return !track->flat && (track->scope == SCOPE_HOST || track->scope == SCOPE_PYTHON);
}

/* Fills `n` for the first of the `count` sorted spans, and returns how many that is: it stops,
 * after enough to be worth it, where no span is open, so that the caller finds them still in the
 * cache. Unless `warnings` is NULL, it warns of spans that outlast one in which they start. */
size_t nest(struct nesting *n, const struct trace *trace, const struct span *spans, size_t count,
            struct warnings *warnings);
void nesting_free(struct nesting *n);
