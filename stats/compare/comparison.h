/* Whether one row's time changed between two sets of runs, and by more than noise. */
#pragma once

#include "stats/compare/mann_whitney.h"
#include "stats/report/row_runs.h"

/* With fewer runs than this on a side, one outlier can blind the test. A move of this many times
 * the threshold then counts whatever the test says. */
enum { ENOUGH_RUNS = 8, LARGE_MOVE = 4 };

struct comparison_rules {
    enum measure metric;
    double threshold;   /* in percent */
    double alpha;       /* of the test on runs */
    double bound_alpha; /* of each bound on repeats */
    bool is_apart;      /* the sides were not recorded in turns */
};

enum verdict {
    VERDICT_SAME,
    VERDICT_SLOWER,
    VERDICT_FASTER,
    VERDICT_ADDED,
    VERDICT_REMOVED,
    VERDICT_UNSURE,
    VERDICT_COUNT,
};

extern const struct word verdict_words[VERDICT_COUNT];

/* What a verdict on repeats rests on, each in percent. */
enum bound { BOUND_BEST, BOUND_LOW, BOUND_HIGH, BOUND_DETECTABLE, BOUND_COUNT };

struct comparison {
    double time[SIDE_COUNT], calls[SIDE_COUNT]; /* medians */
    double p;
    enum verdict verdict;

    /* From repeats. */
    bool has_estimate, has_bounds;
    double typical, shift; /* the base, and a change that lies within the bounds */
    double bounds[BOUND_COUNT];
};

static inline double comparison_change(const struct comparison *c) {
    return c->time[SIDE_NEW] - c->time[SIDE_BASE];
}

/* What people are shown: the estimate, if there is one. */
static inline double comparison_shown(const struct comparison *c, enum side side) {
    if (!c->has_estimate)
        return c->time[side];
    return side == SIDE_BASE ? c->typical : c->typical + c->shift;
}

static inline double comparison_shown_change(const struct comparison *c) {
    return c->has_estimate ? c->shift : comparison_change(c);
}

struct comparer {
    struct comparison_rules rules;
    struct row_runs row_runs;
    struct mann_whitney mann_whitney;
};

/* Takes each run of the row's `files` for a sample. */
struct comparison compare_runs(struct comparer *comparer, struct sums *sums,
                               const struct file_set *files);

/* Whether the row would be slower if its new runs were those of the base, each `percent` longer. */
bool runs_would_show(struct comparer *comparer, struct sums *sums, const struct file_set *files,
                     double percent);
