/* Which runs a row could have been in: all of them, unless the row is of one file or rank. Then it
 * is those of its own files alone, so that it does not count as 0 in the runs of the others. */
#pragma once

#include "stats/query.h"
#include "stats/series.h"
#include "stats/tally.h"

/* A report has only the first. */
enum side { SIDE_BASE, SIDE_NEW, SIDE_COUNT };

static inline enum side other_side(enum side side) {
    return side == SIDE_BASE ? SIDE_NEW : SIDE_BASE;
}

struct file_set {
    VEC(uint32_t) origins; /* ascending */
    uint32_t runs[SIDE_COUNT];
};

struct row_runs {
    const struct tally *tally;
    size_t file_position, rank_position; /* among the keys grouped by */
    size_t base_origins;
    struct interner index;
    VEC(struct file_set) sets;
    VEC(int64_t) values; /* of the latest series */
};

/* The origins after the first `base_origins` are the new side. Borrows the tally. */
void row_runs_init(struct row_runs *r, const struct tally *tally, const struct query *query,
                   size_t base_origins);
void row_runs_free(struct row_runs *r);

/* For a row that has the first `key_count` of the query's keys, with these values. */
const struct file_set *row_runs_files(const struct row_runs *r, const uint32_t *keys,
                                      size_t key_count);

/* Fills `sides` with a row's value in each of `runs`. They are valid until the next call. */
void row_runs_series(struct row_runs *r, struct sums *sums, enum measure measure,
                     const uint32_t runs[static SIDE_COUNT],
                     struct series sides[static SIDE_COUNT]);
