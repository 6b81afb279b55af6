/* The frames of a flame graph. */
#pragma once

#include "stats/report/call_tree.h"

struct flame {
    uint32_t op, depth;
    uint32_t left_out; /* unless 0, it has no op, and stands for this many that are too narrow */
    double total, self;
    double share;      /* of the root, in percent */
    double base_total; /* in a diff */
};

typedef VEC(struct flame) flame_list;

struct flame_source {
    const struct call_tree *tree;
    uint32_t runs; /* what the times are divided by */

    /* In a diff, the tree as it was before the new side was merged in; else one without nodes. */
    const struct call_tree *base;
    uint32_t base_runs;

    /* The widest frames are kept, up to this many, and with this much text in their names. */
    size_t max_frames, max_name_bytes;
};

/* First comes a root without an op, which holds all the scope's time, whatever is kept. Each frame
 * is followed by its children, widest first. There are none if the scope has no time. */
flame_list flames_of(const struct flame_source *source);

/* In percent, for a frame that the base has. */
static inline double flame_change(const struct flame *flame) {
    return (flame->total - flame->base_total) * 100 / flame->base_total;
}
