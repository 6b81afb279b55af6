/* Some neighbouring spans of one track, and what is known of their places. */
#pragma once

#include "stats/timeline/nesting.h"
#include "trace/keys.h"

struct slice {
    const struct track *track;
    size_t count;
    uint32_t first_number; /* of a host span: see callers.h */
    const struct span *spans;
    const int64_t *self;    /* MERGED for a span that counts no more */
    const uint32_t *depths; /* NULL where spans do not nest */
    const struct context *contexts;
};

static inline uint32_t slice_depth(const struct slice *slice, size_t index) {
    return slice->depths ? slice->depths[index] : 0;
}

/* Into its parent, so that it adds nothing of its own. */
static inline bool slice_is_merged(const struct slice *slice, size_t index) {
    return slice->depths && slice->self[index] == MERGED;
}
