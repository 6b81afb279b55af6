/* The verdicts on one table where each repeat is a sample. docs/comparing.md gives the rule in
 * words, and how often it is wrong. */
#pragma once

#include "stats/compare/comparison.h"
#include "stats/compare/repeats.h"

struct repeat_rule {
    const struct repeats *repeats;
    const struct comparer *comparer;
    double *sums;   /* of all rows, by repeat */
    double *drifts; /* how slow the machine was in each repeat, as a factor */
    double total;   /* the base's usual sum */
    double row_margin, sum_margin;
};

/* Looks at all groups of `scope`, which have `key_count` keys. Borrows its arguments. */
void repeat_rule_init(struct repeat_rule *rule, const struct repeats *repeats,
                      const struct comparer *comparer, enum scope scope, size_t key_count);
void repeat_rule_free(struct repeat_rule *rule);

/* Each replaces the verdict of a comparison of runs, and adds its bounds. A row that is added or
 * removed, or whose files are too few, stays as it is. */
void repeat_rule_judge_row(const struct repeat_rule *rule, struct sums *sums,
                           const struct file_set *files, struct comparison *comparison);
void repeat_rule_judge_sum(const struct repeat_rule *rule, struct comparison *comparison);
