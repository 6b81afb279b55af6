/* Whether one series lies above another, judged by ranks alone, so that outliers do not matter. */
#pragma once

#include "base/vec.h"
#include "stats/series.h"

/* Starts zeroed. It keeps the latest exact distribution, which the next row usually shares. */
struct mann_whitney {
    VEC(size_t) ranks, known_ranks;
    size_t known_count;
    double *ways; /* in which `known_count` of the known ranks reach each sum */
};

/* The two-sided p of the Mann-Whitney U test: exact over mid-ranks up to 25 values a side, else by
 * the normal approximation, corrected for ties and continuity. */
double mann_whitney_p(struct mann_whitney *test, struct series a, struct series b);
void mann_whitney_free(struct mann_whitney *test);

/* The Hodges-Lehmann bounds on a shift are among the differences of all pairs. This is the index,
 * counted from either end, of the one-sided bound that is wrong with the chance `alpha`. */
size_t shift_bound_index(size_t a_count, size_t b_count, double alpha);

/* Of all differences b - a, the one at `index` from the least. Both are sorted, without zeros that
 * are only counted, and below DECIMAL_LIMIT. */
int64_t ranked_difference(struct series a, struct series b, size_t index);
