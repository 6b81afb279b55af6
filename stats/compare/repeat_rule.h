/* The verdicts on one table where each repeat is a sample. docs/comparing.md gives the rule in
 * words, and how often it is wrong. */
#pragma once

#include "stats/compare/comparison.h"
#include "stats/compare/drift.h"

struct repeat_rule {
    struct repeated_table table;
    const struct comparison_rules *rules;
    struct drift drift;
    double row_margin, sum_margin; /* as shares of the base's usual sum */
};

/* Looks at all groups of `scope`, which have `key_count` keys. Borrows its arguments. */
void repeat_rule_init(struct repeat_rule *rule, const struct repeats *repeats,
                      const struct comparer *comparer, enum scope scope, size_t key_count);
void repeat_rule_free(struct repeat_rule *rule);

/* Each replaces the verdict of a comparison of runs, and adds its estimate and bounds. A row that
 * is added or removed keeps its verdict, and one whose files are too few stays as it is. */
void repeat_rule_judge_row(const struct repeat_rule *rule, struct sums *sums,
                           const struct file_set *files, struct comparison *comparison);
void repeat_rule_judge_sum(const struct repeat_rule *rule, struct comparison *comparison);
/* For the time in no op, which is no part of the sum. */
void repeat_rule_judge_gap(const struct repeat_rule *rule, struct sums *sums,
                           struct comparison *comparison);

/* By how much the groups that `is_chosen` marks rose together, in percent of the base's sum. */
double repeat_rule_joint_rise(const struct repeat_rule *rule, const bool *is_chosen);
