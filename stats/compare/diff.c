#include "stats/compare/diff.h"

#include <math.h>

#include "stats/compare/metric.h"
#include "stats/report/run_series.h"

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
    if (!diff->goes_by_repeats)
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
    figures->shows_estimate = diff->report.view->for_people;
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

static void compare_groups(struct diff *diff, const struct query *query) {
    const struct tally *tally = &diff->tally;
    row_runs_init(&diff->comparer.row_runs, tally, query, diff->base_origins);
    repeats_find(&diff->repeats, &tally->origins,
                 (size_t[]){diff->base_origins, tally->origins.len}, SIDE_COUNT);
    diff->goes_by_repeats = diff->repeats.fewest >= ENOUGH_REPEATS &&
                            diff->repeats.has_several_runs &&
                            !query_groups_by(query, KEY_FILE); /* then no row is repeated */
    bit_set scopes = report_scopes(query, tally);
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        if (diff->goes_by_repeats && set_has(scopes | BIT(SCOPE_HOST), scope))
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

static void compare_gap(struct diff *diff) {
    diff->has_gap = gap_as_row(&diff->gap_sums, &diff->tally, diff->comparer.rules.metric);
    if (!diff->has_gap)
        return;
    diff->of_gap = compare_runs(&diff->comparer, &diff->gap_sums,
                                row_runs_files(&diff->comparer.row_runs, NULL, 0));
    if (diff->goes_by_repeats)
        repeat_rule_judge_gap(&diff->repeat_rules[SCOPE_HOST], &diff->gap_sums, &diff->of_gap);
}

bool diff_build(struct diff *diff, struct tally sides[static SIDE_COUNT], const struct query *query,
                const struct view *view, const struct column *metric,
                const struct comparison_rules *rules, struct error *err) {
    diff->metric = metric;
    diff->comparer.rules = *rules;
    join_sides(diff, sides, query);
    if (!metric_add_up(&diff->report, metric, &diff->tally, query, err))
        return false;
    compare_groups(diff, query);
    compare_gap(diff);
    report_make_tables(&diff->report, view,
                       &(struct figure_maker){diff, complete, .has_sum_row = true});
    metric_set_headings(metric, &diff->report);
    return true;
}

void diff_free(struct diff *diff) {
    report_free(&diff->report);
    free(diff->of_groups);
    sums_free(&diff->gap_sums);
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
        repeat_rule_free(&diff->repeat_rules[scope]);
        vec_free(&diff->base_trees[scope].nodes);
    }
    repeats_free(&diff->repeats);
    row_runs_free(&diff->comparer.row_runs);
    mann_whitney_free(&diff->comparer.mann_whitney);
    tally_free(&diff->tally);
}
