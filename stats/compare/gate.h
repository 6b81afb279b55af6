/* Which of a diff's changes fail a build. */
#pragma once

#include "stats/compare/diff.h"

/* A gate that could not have seen a table's sum rise by this many percent says so. */
enum { RISE_TO_SEE = 25 };

struct gate_rules {
    double min_percent; /* of its table, for a row to matter */
    bool judges_gap;
};

/* In the order in which they are told. */
enum failure_kind { SUM_FAILED, GAP_FAILED, ROW_FAILED };

struct gate_failure {
    enum scope scope;
    enum failure_kind kind;
    uint32_t group; /* of a row */
    struct sums *sums;
    const struct comparison *comparison;
};

/* The rows of a table with an added row that were added, removed or called another number of times.
 */
struct rewrite {
    size_t rows;
    double rise;     /* of them all, in percent of the base's sum */
    bool is_excused; /* some of them would have failed alone */
};

struct gate {
    VEC(struct gate_failure) failures; /* in each table, the largest change first */
    struct rewrite rewrites[SCOPE_COUNT];
    bit_set blind_scopes; /* where it would have missed RISE_TO_SEE */
};

/* Hidden rows count too. The caller frees the failures. */
struct gate gate_judge(struct diff *diff, struct gate_rules rules);
