/* opstat trend */
#include "stats/compare/trend.h"

#include "cli/present/inputs.h"
#include "cli/present/page/trend_chart.h"
#include "cli/present/sections.h"
#include "cli/present/shortfalls.h"
#include "cli/present/trend_columns.h"
#include "cli/work.h"
#include "formats/json.h"
#include "formats/numbers.h"
#include "stats/compare/metric.h"
#include "stats/compare/parts.h"

#define TREND_SCHEMA "opstat-trend/1"

static void present_points(struct document *document, const struct settings *s,
                           const struct trend *trend) {
    json_t *inputs = present_head(document, TREND_SCHEMA, s, &trend->tally.origins);
    json_t *labels = json_array();
    for (size_t point = 0, origin = 0; point < trend->ends.len; point++) {
        json_array_append_new(labels, tree_text(str_of(trend->labels.at[point])));
        for (; origin < trend->ends.at[point]; origin++)
            json_object_set_new(json_array_get(inputs, origin), "point",
                                json_integer((json_int_t)point + 1));
    }
    json_object_set_new(document->head, "points", labels);
    struct buf text = {0};
    buf_printf(&text, "%s to %s: ", trend->labels.at[0], vec_last(&trend->labels));
    add_counted(&text, trend->ends.len, "point");
    buf_puts(&text, ", ");
    add_counted(&text, trend->tally.runs, "run");
    vec_push(&document->headings, document_keep(document, &text));
    vec_free(&text);
}

static void note_limits(struct document *document, const struct trend *trend) {
    bool has_steps = trend->stepped.len > 0;
    vec_each (part, &trend->report.scopes)
        has_steps |= trend->of_scopes[part->scope]->step_count > 0;
    const char *finding = "No step stands out from the noise.";
    if (trend->ends.len < 2 * (size_t)SHORTEST_STRETCH)
        finding = "It takes six points to tell a step from noise.";
    else if (has_steps)
        finding =
            "A step shows when a time changed. The cause may be the machine, and not the code.";
    vec_push(&document->notes, finding);
    if (trend->repeats.fewest < ENOUGH_REPEATS)
        vec_push(&document->notes,
                 "Record three processes for each point, since fewer give more false steps.");
}

static void present_table(struct document *document, const struct trend *trend,
                          struct scope_report *part) {
    const struct report *report = &trend->report;
    const char *summary =
        document_printf(document, "%s of the best runs", metric_title(document, trend->metric));
    part->table.usual_time = trend->drifts[part->scope].total;
    struct section *section = present_scope(document, report, part, summary);
    if (report->view->sort != column_find(&trend_columns, str_of(trend_columns.default_sort)) ||
        report->view->reverse)
        return;
    section->caption = document_printf(document, "%s; the largest steps first", section->title);
    for (size_t i = 0; report->view->has_default_columns && i < report->columns.len; i++)
        part->table.columns.at[i].is_hidden |= report->columns.at[i] == report->view->sort;
}

static void write_trend(struct work *work, struct trend *trend) {
    const struct settings *s = work->settings;
    struct report *report = &trend->report;
    struct document document = {.size_limit = COMMENT_LIMIT};
    present_points(&document, s, trend);
    present_layout(&document, report);
    if (trend->of_gap)
        present_gap(&document, report, trend->metric,
                    &(struct figures){&trend->gap_sums, .history = trend->of_gap},
                    trend->of_gap->step_count > 0);
    vec_each (part, &report->scopes)
        present_table(&document, trend, part);
    if (s->format->shows_charts)
        present_trend_charts(&document, trend);
    note_limits(&document, trend);
    collect_warnings(&work->warnings, report);
    work_write(work, &document);
    document_free(&document);
}

/* A sum over ten runs would seem a step from a single run. */
static void warn_of_unlike_points(struct warnings *warnings, const origin_list *origins) {
    uint32_t usual = MAX(origins->at->saved.summed_runs, 1);
    vec_each (origin, origins)
        if (MAX(origin->saved.summed_runs, 1) != usual)
            warn(warnings, WARN_DIFFERENT_SETUP,
                 "%s stands for %u runs, and the first point for %u; save each with --by "
                 "op,file,run",
                 origin->path, MAX(origin->saved.summed_runs, 1), usual);
}

static bool join_parts(const struct work *work, struct tally *point) {
    bool joins_all = chosen(&work->settings->choices, OPT_PARTS);
    if (!joins_all && parts_show_build(point) == NO_BUILD)
        return true;
    if (query_groups_by(&work->settings->query, KEY_FILE))
        parts_shorten_files(point, parts_common_folder(point).len);
    return parts_join(point, joins_all, work->err);
}

static bool read_point(struct work *work, size_t set, struct trend *trend) {
    const char *path = work->inputs.at[set].path;
    struct tally point = {0};
    if (work_gather(work, set, &point) && point.origins.len == 0) {
        warnings_merge(&work->warnings, &point.warnings);
    } else if (!failed(work->err) && join_parts(work, &point)) {
        const char *label = origins_label(point.origins.at, point.origins.len);
        trend_add_point(trend, &point, label ? label : path);
    }
    tally_free(&point);
    return !failed(work->err);
}

static bool read_points(struct work *work, struct trend *trend) {
    for (size_t set = 0; set < work->inputs.len; set++)
        if (!read_point(work, set, trend))
            return false;
    return trend->ends.len > 0 || error_set(work->err, "%s: no file there can be read",
                                            work->settings->choices.inputs.at[0]);
}

static bool run_trend(struct work *work) {
    struct settings *s = work->settings;
    struct trend trend = {.metric = s->metric,
                          .threshold = chosen_real(&s->choices, OPT_THRESHOLD, 5)};
    metric_prepare_query(s->metric, &s->view, &s->query);
    s->query.request.compiled = true;
    if (work_begin(work) && read_points(work, &trend) &&
        trend_build(&trend, &s->query, &s->view, work->err)) {
        warn_of_unlike_points(&work->warnings, &trend.tally.origins);
        write_trend(work, &trend);
    }
    trend_free(&trend);
    return !failed(work->err);
}

const struct command trend_command = {
    "trend",
    "[OPTION]... POINT...",
    "when did it get slower?",
    .examples = "  opstat trend nights/ -w 1\n"
                "  opstat trend v1.json v2.json v3.json --by op,shape -o trend.html\n",
    .run = run_trend,
    .option_groups = BIT(OPTIONS_GROUPING) | ROW_OPTIONS | BIT(OPTIONS_SHARES) | SELECTING_OPTIONS |
                     BIT(OPTIONS_METRIC) | WRITING_OPTIONS,
    .own_help = (const struct own_help[]){{"sort", "largest first (change), or a key"},
                                          {"parts", "the files of a point are one job, and add up"},
                                          {0}},
    .default_by = "op",
    .columns = &trend_columns,
    .input_use = INPUTS_AS_SERIES,
    .may_be_an_input = true,
};
