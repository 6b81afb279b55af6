/* Two tallies as one report whose rows compare them. */
#pragma once

#include "stats/compare/repeat_rule.h"
#include "stats/report/call_tree.h"
#include "stats/report/report.h"

/* Starts zeroed. */
struct diff {
    const struct column *metric;
    struct comparer comparer;
    struct tally tally; /* of both sides, the base first */
    uint32_t runs[SIDE_COUNT];
    uint32_t fewest_runs[SIDE_COUNT]; /* of the row that has the fewest on either side */
    size_t base_origins;
    struct repeats repeats;
    bool goes_by_repeats;                         /* they are enough for each to be a sample */
    struct repeat_rule repeat_rules[SCOPE_COUNT]; /* if so */
    struct call_tree base_trees[SCOPE_COUNT];     /* if the query has a call tree */

    struct comparison *of_groups; /* by the number of a group that is shown */
    struct comparison of_scopes[SCOPE_COUNT];
    struct report report;

    bool has_gap; /* the time in no op is known */
    struct sums gap_sums;
    struct comparison of_gap;
};

/* Takes over both sides, and leaves them zeroed. Call diff_free() whatever this returns. */
bool diff_build(struct diff *diff, struct tally sides[static SIDE_COUNT], const struct query *query,
                const struct view *view, const struct column *metric,
                const struct comparison_rules *rules, struct error *err);
void diff_free(struct diff *diff);
