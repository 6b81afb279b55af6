/* Which span lies in which, and whose time each instant is.
 *
 * An instant belongs to the covering span that comes last in the order of spans_sort(). A span's
 * parent is the last before it that ends after its start and no earlier than its end. */
#pragma once

#include "parser/trace.h"

/* The self time of a span that was merged into its parent, and counts no more. */
enum { MERGED = -1 };

/* Starts zeroed, and is reused from track to track. */
struct nesting {
    VEC(int64_t) self;   /* of each span */
    VEC(uint32_t) depth; /* how many ancestors it has; its parent is the last one less deep */
    VEC(struct open_span) stack;
};

static inline bool track_nests(const struct track *track) {
    return !track->flat && (track->scope == SCOPE_HOST || track->scope == SCOPE_PYTHON);
}

/* `spans` are sorted. Warns of those that outlast a span in which they start. */
void nest(struct nesting *n, struct trace *trace, const span_list *spans);
void nesting_free(struct nesting *n);
