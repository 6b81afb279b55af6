#include "stats/compare/diff.h"

#include <math.h>

static void note_runs(struct diff *diff, const uint32_t *runs) {
    uint32_t fewer = MIN(runs[SIDE_BASE], runs[SIDE_NEW]);
    if (fewer > 0 && fewer < MIN(diff->fewest_runs[SIDE_BASE], diff->fewest_runs[SIDE_NEW]))
        memcpy(diff->fewest_runs, runs, sizeof diff->fewest_runs);
}

static struct comparison compare(struct diff *diff, const struct row_identity *row,
                                 struct sums *sums) {
    const struct file_set *files =
        row_runs_files(&diff->comparer.row_runs, row->keys, row->key_count);
    note_runs(diff, files->runs);
    struct comparison comparison = compare_runs(&diff->comparer, sums, files);
    if (!diff->repeats.are_enough)
        return comparison;
    const struct repeat_rule *rule = &diff->repeat_rules[row->scope];
    if (row->key_count == 0)
        repeat_rule_judge_sum(rule, &comparison);
    else
        repeat_rule_judge_row(rule, sums, files, &comparison);
    return comparison;
}

static void complete(void *context, const struct row_identity *row, struct figures *figures,
                     struct arena *arena) {
    struct diff *diff = context;
    bool is_sum = row->key_count == 0;
    if (row->group != 0) {
        figures->comparison = &diff->of_groups[row->group];
    } else {
        struct comparison *own =
            is_sum ? &diff->of_scopes[row->scope] : arena_alloc(arena, sizeof *own);
        *own = compare(diff, row, figures->sums);
        figures->comparison = own;
    }
    figures->weight =
        fmax(figures->comparison->time[SIDE_BASE], figures->comparison->time[SIDE_NEW]);
}

static void join_sides(struct diff *diff, struct tally *sides, const struct query *query) {
    const struct groups *calls = call_tree_groups(&sides[SIDE_BASE], query);
    for (enum scope scope = 0; calls && scope < SCOPE_COUNT; scope++) {
        diff->base_trees[scope] = call_tree_of(&sides[SIDE_BASE], calls, scope);
        diff->base_trees[scope].tally = &diff->tally;
    }
    diff->base_origins = sides[SIDE_BASE].origins.len;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        diff->runs[side] = diff->fewest_runs[side] = sides[side].runs;
        tally_merge(&diff->tally, &sides[side]);
    }
}

static bool has_times(const struct diff *diff, bit_set scopes, struct error *err) {
    const struct tally *tally = &diff->tally;
    enum measure metric = diff->comparer.rules.metric;
    for (uint32_t group = 1; group <= tally_group_count(tally); group++)
        if (set_has(scopes, tally_scope(tally, group)) &&
            set_has(tally_sums(tally, group)->incomplete, metric))
            return error_set(
                err, "a saved report lacks the time to compare; save it with the usual columns");
    return true;
}

static void compare_groups(struct diff *diff, const struct query *query) {
    const struct tally *tally = &diff->tally;
    row_runs_init(&diff->comparer.row_runs, tally, query, diff->base_origins);
    repeats_find(&diff->repeats, &tally->origins, diff->base_origins);
    diff->repeats.are_enough &= !query_groups_by(query, KEY_FILE); /* then no row is repeated */
    bit_set scopes = report_scopes(query, tally);
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        if (diff->repeats.are_enough && set_has(scopes, scope))
            repeat_rule_init(&diff->repeat_rules[scope], &diff->repeats, &diff->comparer, scope,
                             query->by.len);

    diff->of_groups = mem_alloc((size_t)tally_group_count(tally) + 1, sizeof *diff->of_groups);
    for (uint32_t group = 1; group <= tally_group_count(tally); group++) {
        struct row_identity alone = {tally_scope(tally, group), tally_keys(tally, group),
                                     query->by.len, group};
        if (set_has(scopes, alone.scope))
            diff->of_groups[group] = compare(diff, &alone, tally_sums(tally, group));
    }
}

bool diff_build(struct diff *diff, struct tally sides[static SIDE_COUNT], const struct query *query,
                const struct view *view, const struct comparison_rules *rules, struct error *err) {
    diff->comparer.rules = *rules;
    join_sides(diff, sides, query);
    if (!report_add_up(&diff->report, &diff->tally, query, err) ||
        !has_times(diff, diff->report.shown_scopes, err))
        return false;
    compare_groups(diff, query);
    report_make_tables(&diff->report, view,
                       &(struct figure_maker){diff, complete, .has_sum_row = true});
    return true;
}

void diff_free(struct diff *diff) {
    report_free(&diff->report);
    free(diff->of_groups);
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
        repeat_rule_free(&diff->repeat_rules[scope]);
        vec_free(&diff->base_trees[scope].nodes);
    }
    repeats_free(&diff->repeats);
    row_runs_free(&diff->comparer.row_runs);
    mann_whitney_free(&diff->comparer.mann_whitney);
    tally_free(&diff->tally);
}

static int in_order_of_telling(const void *left, const void *right) {
    const struct gate_failure *a = left, *b = right;
    if (a->scope != b->scope)
        return ORDER(a->scope, b->scope);
    if (a->group == 0 || b->group == 0)
        return ORDER(a->group, b->group);
    int order = ORDER(comparison_change(b->comparison), comparison_change(a->comparison));
    return order != 0 ? order : ORDER(a->group, b->group);
}

gate_failure_list diff_gate_failures(const struct diff *diff, double min_percent) {
    gate_failure_list failures = {0};
    vec_each (part, &diff->report.scopes) {
        const struct comparison *sum = &diff->of_scopes[part->scope];
        if (sum->verdict == VERDICT_SLOWER)
            vec_push(&failures, (struct gate_failure){part->scope, 0, &part->sums, sum});
    }
    for (uint32_t group = 1; group <= tally_group_count(&diff->tally); group++) {
        enum scope scope = tally_scope(&diff->tally, group);
        const struct comparison *c = &diff->of_groups[group];
        bool is_worse = c->verdict == VERDICT_SLOWER || c->verdict == VERDICT_ADDED;
        bool matters =
            c->time[SIDE_NEW] * 100 >= min_percent * diff->of_scopes[scope].time[SIDE_NEW];
        if (is_worse && matters)
            vec_push(&failures,
                     (struct gate_failure){scope, group, tally_sums(&diff->tally, group), c});
    }
    vec_sort(&failures, in_order_of_telling);
    return failures;
}
