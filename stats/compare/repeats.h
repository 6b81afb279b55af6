/* The runs of one process share its luck, so where a program was started several times, each start
 * is one sample: a repeat. Files of different ranks are one job, and the nth file of each rank on a
 * side belongs to that side's nth repeat. */
#pragma once

#include "stats/report/row_runs.h"

enum { ENOUGH_REPEATS = 3 };

/* They are numbered through the base, and then through the new side. */
struct repeats {
    bool are_enough;       /* on each side, and some file has several runs */
    bool has_several_runs; /* some recording does */
    uint32_t count[SIDE_COUNT];

    const origin_list *origins;
    uint32_t *of_origin;
    uint32_t *first_runs; /* by origin */
};

/* The origins after the first `base_origins` are the new side. Borrows them. */
void repeats_find(struct repeats *repeats, const origin_list *origins, size_t base_origins);
void repeats_free(struct repeats *repeats);

static inline uint32_t repeats_total(const struct repeats *repeats) {
    return repeats->count[SIDE_BASE] + repeats->count[SIDE_NEW];
}

/* Fills `values` with a row's time in each repeat, or NAN where that has none of the row's `files`.
 * Noise only adds time, so a file's value is the row's least time in a run, times the share of its
 * runs that have the row. A job's is the mean of its files'. */
void repeats_values(const struct repeats *repeats, struct sums *sums, enum measure metric,
                    const struct file_set *files, double *values);
