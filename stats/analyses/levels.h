/* How much memory each device held, and who held it. docs/memory.md defines the figures. */
#pragma once

#include "stats/query.h"

enum { CURVE_POINTS = 240 };

struct holder {
    size_t
        first_key; /* an index into `holder_keys`, where it has one for each of the selection's */
    int64_t bytes, blocks;
};

/* The highest level in an equal share of the time. */
struct curve_point {
    int64_t time, level;
    uint32_t run;
    bool has_peak;
};

/* One device of one recording. A figure that is not known is NO_NUMBER. */
struct level {
    uint32_t origin;
    uint32_t device, rank, peak_op; /* strings, or 0 */
    int64_t start, peak, end;
    int64_t peak_time; /* from the first span on */
    int64_t older, reserved, growth, refused;

    int64_t steady_rise; /* over all runs, if it rose in each; else 0 */
    int64_t unknown_frees;
    bool has_blocks, lacks_kernels;

    /* At the peak, or at the end if the settings say so. */
    int64_t held, held_by_older;
    VEC(struct holder) holders; /* the largest first */
    VEC(struct curve_point) curve;
};

struct level_settings {
    bool looks_at_end, draws_curves;
};

struct levels {
    struct level_settings settings;
    VEC(struct level) all;
    key_list by; /* of the holders */
    id_list holder_keys;
};

/* Its state starts with a struct levels. */
extern const struct analysis levels_analysis;

/* Runs it on a new selection, whose holders go by `by`. */
void levels_add(struct query *query, const key_list *by, struct level_settings settings);
