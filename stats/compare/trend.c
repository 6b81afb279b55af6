#include "stats/compare/trend.h"

#include <math.h>

#include "stats/compare/metric.h"
#include "stats/report/run_series.h"

void trend_add_point(struct trend *trend, struct tally *point, const char *label) {
    vec_push(&trend->labels, arena_copy(&trend->arena, str_of(label)).at);
    tally_merge(&trend->tally, point);
    vec_push(&trend->ends, trend->tally.origins.len);
}

static bool is_divided(const struct history *history) {
    return history->kind == OF_ROW && history->trend->drifts[history->row.scope].is_known;
}

/* By point. Undivided, a point has its best repeat; divided by the drift, their median. */
static double *values_by_point(const struct history *history, bool divides) {
    const struct trend *trend = history->trend;
    const struct repeats *repeats = &trend->repeats;
    const struct drift *drift = &trend->drifts[history->row.scope];
    const struct file_set *files =
        row_runs_files(&trend->row_runs, history->row.keys, history->row.key_count);
    double *by_repeat = repeats_values(repeats, history->sums, trend->metric->which, files);
    if (history->kind == OF_SUM) /* of the rows' best runs, as in a diff */
        memcpy(by_repeat, drift->sums, repeats_total(repeats) * sizeof *by_repeat);
    double *values = mem_alloc(trend->ends.len, sizeof *values);
    for (size_t point = 0; point < trend->ends.len; point++) {
        uint32_t first = repeats->starts.at[point], count = repeats_in(repeats, point);
        values[point] = NAN;
        for (uint32_t i = first; i < first + count; i++) {
            by_repeat[i] /= divides ? drift->factors[i] : 1;
            values[point] = fmin(values[point], by_repeat[i]);
        }
        if (divides && !isnan(values[point]))
            values[point] = median_of_known(by_repeat + first, count);
    }
    free(by_repeat);
    return values;
}

double *history_values(const struct history *history) {
    return values_by_point(history, is_divided(history));
}

/* The points that have none of the row's files are passed over. */
static void find_steps(struct history *history) {
    struct trend *trend = history->trend;
    double *times = history_values(history), *raw = values_by_point(history, false);
    history->latest = times[trend->ends.len - 1];
    size_t *points = mem_alloc(trend->ends.len, sizeof *points), known = 0;
    for (size_t point = 0; point < trend->ends.len; point++) {
        if (isnan(times[point]))
            continue;
        times[known] = times[point];
        raw[known] = raw[point];
        points[known++] = point;
    }
    step_list steps = steps_find(&(struct step_search){times, raw, known, is_divided(history),
                                                       trend->drifts[history->row.scope].total,
                                                       trend->threshold});
    struct step *kept = arena_alloc(&trend->arena, steps.len * sizeof *kept);
    for (size_t i = 0; i < steps.len; i++)
        kept[i] = (struct step){points[steps.at[i].at], steps.at[i].before, steps.at[i].after};
    history->steps = kept;
    history->step_count = steps.len;
    vec_free(&steps);
    free(points);
    free(raw);
    free(times);
}

static const struct history *follow(struct trend *trend, enum history_kind kind,
                                    struct row_identity row, struct sums *sums) {
    struct history *history = arena_alloc(&trend->arena, sizeof *history);
    *history = (struct history){trend, kind, row, sums};
    find_steps(history);
    if (kind == OF_SUM)
        trend->of_scopes[row.scope] = history;
    else if (history->step_count > 0 && (kind == OF_GAP || row.group != 0))
        vec_push(&trend->stepped, history);
    return history;
}

static void complete(void *context, const struct row_identity *row, struct figures *figures,
                     MAYBE_UNUSED struct arena *arena) {
    struct trend *trend = context;
    figures->history = follow(trend, row->key_count == 0 ? OF_SUM : OF_ROW, *row, figures->sums);
    figures->weight = fabs((double)sums_value(figures->sums, trend->metric->which));
}

bool trend_build(struct trend *trend, const struct query *query, const struct view *view,
                 struct error *err) {
    const struct tally *tally = &trend->tally;
    if (!metric_add_up(&trend->report, trend->metric, tally, query, err))
        return false;
    row_runs_init(&trend->row_runs, tally, query, tally->origins.len);
    repeats_find(&trend->repeats, &tally->origins, trend->ends.at, trend->ends.len);
    vec_each (part, &trend->report.scopes) {
        struct repeated_table table = {&trend->repeats,      &trend->row_runs,
                                       trend->metric->which, part->scope,
                                       query->by.len,        repeats_total(&trend->repeats)};
        trend->drifts[part->scope] = drift_of(&table, NULL);
        if (part->scope == SCOPE_HOST && gap_as_row(&trend->gap_sums, tally, table.metric))
            trend->of_gap =
                follow(trend, OF_GAP, (struct row_identity){SCOPE_HOST}, &trend->gap_sums);
    }
    report_make_tables(
        &trend->report, view,
        &(struct figure_maker){trend, complete, .has_sum_row = true, .breaks_ties = true});
    metric_set_headings(trend->metric, &trend->report);
    return true;
}

void trend_free(struct trend *trend) {
    report_free(&trend->report);
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        drift_free(&trend->drifts[scope]);
    sums_free(&trend->gap_sums);
    row_runs_free(&trend->row_runs);
    repeats_free(&trend->repeats);
    vec_free(&trend->stepped);
    vec_free(&trend->labels);
    vec_free(&trend->ends);
    arena_free(&trend->arena);
    tally_free(&trend->tally);
}

const struct step *history_largest_step(const struct history *history) {
    const struct step *largest = NULL;
    for (const struct step *step = history->steps; step < history->steps + history->step_count;
         step++)
        if (!largest || fabs(step->after - step->before) > fabs(largest->after - largest->before))
            largest = step;
    return largest;
}
