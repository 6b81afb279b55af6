#include "stats/compare/gate.h"

#include <math.h>

static bool is_rewritten(const struct comparison *c) {
    return c->verdict == VERDICT_ADDED || c->verdict == VERDICT_REMOVED ||
           c->calls[SIDE_BASE] != c->calls[SIDE_NEW];
}

/* Marks its groups in `is_among`. */
static struct rewrite find_rewrite(const struct diff *diff, enum scope scope, bool *is_among) {
    struct rewrite rewrite = {0};
    bool has_added = false;
    double change = 0, base = diff->of_scopes[scope].time[SIDE_BASE];
    for (uint32_t group = 1; group <= tally_group_count(&diff->tally); group++) {
        const struct comparison *c = &diff->of_groups[group];
        is_among[group] = tally_scope(&diff->tally, group) == scope && is_rewritten(c);
        if (!is_among[group])
            continue;
        rewrite.rows++;
        change += comparison_change(c);
        has_added |= c->verdict == VERDICT_ADDED;
    }
    if (!has_added || base <= 0)
        return (struct rewrite){.rise = INFINITY};
    rewrite.rise = diff->goes_by_repeats
                       ? repeat_rule_joint_rise(&diff->repeat_rules[scope], is_among)
                       : change * 100 / base;
    return rewrite;
}

static bool fails(const struct comparison *c, const struct comparison *sum, double min_percent) {
    bool is_worse = c->verdict == VERDICT_SLOWER || c->verdict == VERDICT_ADDED;
    return is_worse && c->time[SIDE_NEW] * 100 >= min_percent * sum->time[SIDE_NEW];
}

static void judge_rows(struct gate *gate, const struct diff *diff, enum scope scope,
                       double min_percent) {
    const struct tally *tally = &diff->tally;
    bool *is_in_rewrite = mem_alloc((size_t)tally_group_count(tally) + 1, sizeof *is_in_rewrite);
    struct rewrite *rewrite = &gate->rewrites[scope];
    *rewrite = find_rewrite(diff, scope, is_in_rewrite);
    for (uint32_t group = 1; group <= tally_group_count(tally); group++) {
        const struct comparison *c = &diff->of_groups[group];
        if (tally_scope(tally, group) != scope || !fails(c, &diff->of_scopes[scope], min_percent))
            continue;
        if (is_in_rewrite[group] && rewrite->rise < min_percent)
            rewrite->is_excused = true;
        else
            vec_push(&gate->failures,
                     (struct gate_failure){scope, ROW_FAILED, group, tally_sums(tally, group), c});
    }
    free(is_in_rewrite);
}

static bool would_see_rise(struct diff *diff, struct scope_report *part) {
    const struct comparison *sum = &diff->of_scopes[part->scope];
    if (sum->time[SIDE_BASE] <= 0)
        return true;
    if (sum->has_bounds)
        return sum->bounds[BOUND_DETECTABLE] <= RISE_TO_SEE;
    return runs_would_show(&diff->comparer, &part->sums,
                           row_runs_files(&diff->comparer.row_runs, NULL, 0), RISE_TO_SEE);
}

static int in_order_of_telling(const void *left, const void *right) {
    const struct gate_failure *a = left, *b = right;
    if (a->scope != b->scope)
        return ORDER(a->scope, b->scope);
    if (a->kind != b->kind)
        return ORDER(a->kind, b->kind);
    int order = ORDER(comparison_change(b->comparison), comparison_change(a->comparison));
    return order != 0 ? order : ORDER(a->group, b->group);
}

struct gate gate_judge(struct diff *diff, struct gate_rules rules) {
    struct gate gate = {0};
    vec_each (part, &diff->report.scopes) {
        const struct comparison *sum = &diff->of_scopes[part->scope];
        if (sum->verdict == VERDICT_SLOWER)
            vec_push(&gate.failures,
                     (struct gate_failure){part->scope, SUM_FAILED, 0, &part->sums, sum});
        bool has_gap = part->scope == SCOPE_HOST && diff->has_gap && rules.judges_gap;
        if (has_gap && fails(&diff->of_gap, sum, rules.min_percent))
            vec_push(&gate.failures, (struct gate_failure){SCOPE_HOST, GAP_FAILED, 0,
                                                           &diff->gap_sums, &diff->of_gap});
        judge_rows(&gate, diff, part->scope, rules.min_percent);
        if (!would_see_rise(diff, part))
            gate.blind_scopes |= BIT(part->scope);
    }
    vec_sort(&gate.failures, in_order_of_telling);
    return gate;
}
