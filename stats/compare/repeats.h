/* The runs of one process share its luck, so where a program was started several times, each start
 * is one sample: a repeat. Repeats come in sets: the sides of a diff, or the points of a trend.
 * Files of different ranks are one job, and the nth file of each rank in a set belongs to its nth
 * repeat. */
#pragma once

#include "stats/report/row_runs.h"

enum { ENOUGH_REPEATS = 3 };

/* They are numbered from 0, through all sets. */
struct repeats {
    id_list starts;        /* the first of each set, and then the number of all */
    uint32_t fewest;       /* that some rank has in some set */
    bool has_several_runs; /* some recording does */

    const origin_list *origins;
    uint32_t *of_origin;
    uint32_t *first_runs; /* by origin */
};

/* Set N has the origins before `ends[N]` that no earlier one has. Borrows them. */
void repeats_find(struct repeats *repeats, const origin_list *origins, const size_t *ends,
                  size_t set_count);
void repeats_free(struct repeats *repeats);

static inline uint32_t repeats_in(const struct repeats *repeats, size_t set) {
    return repeats->starts.at[set + 1] - repeats->starts.at[set];
}

static inline uint32_t repeats_total(const struct repeats *repeats) {
    return vec_last(&repeats->starts);
}

/* A row's time in each repeat, or NAN where that has none of the row's `files`; the caller frees
 * them. Noise only adds time, so a file's value is the row's least time in a run, times the share
 * of its runs that have the row. A job's is the mean of its files'. */
double *repeats_values(const struct repeats *repeats, struct sums *sums, enum measure metric,
                       const struct file_set *files);
