/* Two tallies as one report whose rows compare them, and the gate on it. */
#pragma once

#include "stats/compare/repeat_rule.h"
#include "stats/report/call_tree.h"
#include "stats/report/report.h"

/* Starts zeroed. */
struct diff {
    struct comparer comparer;
    struct tally tally; /* of both sides, the base first */
    uint32_t runs[SIDE_COUNT];
    uint32_t fewest_runs[SIDE_COUNT]; /* of the row that has the fewest on either side */
    size_t base_origins;
    struct repeats repeats;
    struct repeat_rule repeat_rules[SCOPE_COUNT]; /* if the repeats are enough */
    struct call_tree base_trees[SCOPE_COUNT];     /* if the query has a call tree */

    struct comparison *of_groups; /* by the number of a group that is shown */
    struct comparison of_scopes[SCOPE_COUNT];
    struct report report;
};

/* Takes over both sides, and leaves them zeroed. Call diff_free() whatever this returns. */
bool diff_build(struct diff *diff, struct tally sides[static SIDE_COUNT], const struct query *query,
                const struct view *view, const struct comparison_rules *rules, struct error *err);
void diff_free(struct diff *diff);

struct gate_failure {
    enum scope scope;
    uint32_t group; /* 0 for the table's sum */
    struct sums *sums;
    const struct comparison *comparison;
};

typedef VEC(struct gate_failure) gate_failure_list;

/* Each table's sum that is slower, and then, the largest change first, its rows that are slower or
 * added and hold at least `min_percent` of it. Hidden rows count too. */
gate_failure_list diff_gate_failures(const struct diff *diff, double min_percent);
