/* A series of tallies as one report, whose rows say when their time changed. */
#pragma once

#include "stats/compare/drift.h"
#include "stats/compare/steps.h"
#include "stats/report/report.h"

/* Starts zeroed. */
struct trend {
    struct tally tally;       /* of all points */
    VEC(size_t) ends;         /* by point: how many origins it and those before it have */
    VEC(const char *) labels; /* by point */

    const struct column *metric;
    double threshold; /* in percent */
    struct repeats repeats;
    struct row_runs row_runs;
    struct drift drifts[SCOPE_COUNT];
    struct report report;
    const struct history *of_scopes[SCOPE_COUNT]; /* of the sums of those that are shown */
    VEC(const struct history *) stepped; /* the gap and the rows of all keys, if they have steps */

    struct sums gap_sums;
    const struct history *of_gap; /* of the time in no op; NULL if that is not known */
    struct arena arena;
};

enum history_kind { OF_SUM, OF_ROW, OF_GAP };

/* One row through all points. Its values are worked out again when they are shown, since a row that
 * few points have would otherwise take far more room than its input. */
struct history {
    struct trend *trend;
    enum history_kind kind;
    struct row_identity row;
    struct sums *sums;
    const struct step *steps;
    size_t step_count;
    double latest; /* NAN if the last point has none of its files */
};

/* Takes over `point`, and leaves it zeroed. */
void trend_add_point(struct trend *trend, struct tally *point, const char *label);
/* Call trend_free() whatever this returns. */
bool trend_build(struct trend *trend, const struct query *query, const struct view *view,
                 struct error *err);
void trend_free(struct trend *trend);

/* One for each point, with NAN where that has none of the row's files. The caller frees them. */
double *history_values(const struct history *history);
/* NULL if it has none. */
const struct step *history_largest_step(const struct history *history);
