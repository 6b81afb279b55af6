/* opstat diff */
#include "cli/present/charts.h"
#include "cli/present/gate.h"
#include "cli/present/inputs.h"
#include "cli/present/notices.h"
#include "cli/present/sections.h"
#include "cli/present/shortfalls.h"
#include "cli/present/verdicts.h"
#include "cli/work.h"
#include "stats/analyses/gpu_time.h"
#include "stats/compare/diff_columns.h"
#include "stats/compare/metric.h"
#include "stats/compare/parts.h"
#include "stats/compare/sides.h"

#define DIFF_SCHEMA "opstat-diff/1"

static struct comparison_rules rules_of(const struct settings *s) {
    const struct choices *choices = &s->choices;
    return (struct comparison_rules){.metric = s->metric->which,
                                     .alpha = chosen_real(choices, OPT_ALPHA, 0.01),
                                     .bound_alpha = chosen_real(choices, OPT_ALPHA, 0.05),
                                     .threshold = chosen_real(choices, OPT_THRESHOLD, 5),
                                     .is_apart = chosen(choices, OPT_APART)};
}

static void present_sides(struct document *document, const struct settings *s,
                          const struct diff *diff) {
    const origin_list *origins = &diff->tally.origins;
    size_t base = diff->base_origins;
    json_t *inputs = present_head(document, DIFF_SCHEMA, s, origins);
    for (size_t i = 0; i < origins->len; i++)
        json_object_set_new(json_array_get(inputs, i), "side",
                            json_string(i < base ? "base" : "new"));
    json_object_set_new(document->head, "sample",
                        json_string(diff->goes_by_repeats ? "file" : "run"));
    present_wall_time(document, diff);
    present_inputs(document, "base: ", origins->at, base, true);
    present_inputs(document, "new:  ", origins->at + base, origins->len - base, true);
}

/* Where the file is the sample, the verdict does not rest on p. */
static void spare_people_p(struct table *table, const struct report *report) {
    const struct column *p = column_find(&diff_columns, str_of("p"));
    for (size_t i = 0; i < report->columns.len; i++)
        if (report->columns.at[i] == p && !view_names_column(report->view, p))
            table->columns.at[i].is_hidden = true;
}

static void write_diff(struct work *work, struct diff *diff) {
    const struct settings *s = work->settings;
    struct report *report = &diff->report;
    struct document document = {.size_limit = COMMENT_LIMIT};
    present_sides(&document, s, diff);
    present_layout(&document, report);
    if (diff->has_gap)
        present_gap(&document, report, s->metric,
                    &(struct figures){&diff->gap_sums, .shows_estimate = s->view.for_people,
                                      .comparison = &diff->of_gap},
                    diff->of_gap.verdict != VERDICT_SAME);
    const char *summary = document_printf(&document,
                                          diff->goes_by_repeats ? "%s of the best runs, ~ for noise"
                                                                : "median %s per run, ~ for noise",
                                          metric_title(&document, s->metric));
    vec_each (part, &report->scopes) {
        part->table.usual_time = (double)sums_value(&part->sums, MEASURE_SELF) / diff->tally.runs;
        if (diff->goes_by_repeats)
            spare_people_p(&part->table, report);
        present_scope(&document, report, part, summary);
    }
    present_charts(&document, s, report, diff);
    present_flame_graphs(&document, s, report, diff);
    present_verdicts(&document, s, diff);
    present_notes(&document, s, report);
    if (chosen(&s->choices, OPT_GATE))
        present_gate(&document, &s->choices, diff);
    work->gate_failed = document.outcome.reasons.len > 0;
    collect_warnings(&work->warnings, report);
    work_write(work, &document);
    document_free(&document);
}

/* A side that is no directory, such as a saved report, leaves as much of its folder as the other.
 */
static void name_files_alike(const struct choices *choices, struct tally *sides) {
    struct str folders[SIDE_COUNT], kept = STR_NULL;
    bool is_directory[SIDE_COUNT];
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        struct str below = folders[side] = parts_common_folder(&sides[side]);
        is_directory[side] = str_strip_prefix(&below, choices->inputs.at[side]);
        if (!is_directory[side])
            continue;
        str_strip_prefix(&below, "/");
        folders[side].len -= below.len;
        kept = below;
    }
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        struct str folder = folders[side];
        bool keeps_end = !is_directory[side] && kept.len <= folder.len &&
                         str_equal(str_drop(folder, folder.len - kept.len), kept);
        parts_shorten_files(&sides[side], folder.len - (keeps_end ? kept.len : 0));
    }
}

/* A baseline may not say what was compiled, and then goes by the other side. */
static bool are_builds(const struct tally *sides) {
    enum build_evidence base = parts_show_build(&sides[SIDE_BASE]),
                        new = parts_show_build(&sides[SIDE_NEW]);
    return MAX(base, new) == IS_A_BUILD || MIN(base, new) == MAY_BE_A_BUILD;
}

static bool join_parts(const struct work *work, struct tally *sides) {
    const struct settings *s = work->settings;
    bool joins_all = chosen(&s->choices, OPT_PARTS);
    if (!joins_all && !are_builds(sides))
        return true;
    if (query_groups_by(&s->query, KEY_FILE))
        name_files_alike(&s->choices, sides);
    return parts_join(&sides[SIDE_BASE], joins_all, work->err) &&
           parts_join(&sides[SIDE_NEW], joins_all, work->err);
}

static void compare(struct work *work, struct tally sides[static SIDE_COUNT]) {
    const struct settings *s = work->settings;
    if (!join_parts(work, sides) ||
        !check_sides(sides, &s->query, chosen(&s->choices, OPT_GATE), &work->warnings, work->err))
        return;
    struct comparison_rules rules = rules_of(s);
    struct diff diff = {0};
    if (diff_build(&diff, sides, &s->query, &s->view, s->metric, &rules, work->err)) {
        warn_of_samples(&work->warnings, &diff);
        write_diff(work, &diff);
    }
    diff_free(&diff);
}

static bool run_diff(struct work *work) {
    struct settings *s = work->settings;
    if (s->choices.inputs.len != SIDE_COUNT)
        return error_set(work->err,
                         "diff takes two inputs, BASE and NEW, and was given %zu; "
                         "put the files of a side in a directory",
                         s->choices.inputs.len);
    metric_prepare_query(s->metric, &s->view, &s->query);
    charts_prepare_query(s->format, &s->query, KEY_STACK);
    gpu_add(&s->query, false, false); /* for the lengths of the runs */
    s->query.request.compiled = true;
    struct tally sides[SIDE_COUNT] = {0};
    if (work_begin(work) && work_gather(work, SIDE_BASE, &sides[SIDE_BASE]) &&
        work_gather(work, SIDE_NEW, &sides[SIDE_NEW]))
        compare(work, sides);
    tally_free(&sides[SIDE_BASE]);
    tally_free(&sides[SIDE_NEW]);
    return !failed(work->err);
}

const struct command diff_command = {
    "diff",
    "[OPTION]... BASE NEW",
    "what changed, beyond noise?",
    .examples = "  opstat diff base/ new/ -w 1 --gate\n"
                "  opstat diff base.json trace.json --format markdown\n",
    .run = run_diff,
    .option_groups = BIT(OPTIONS_GROUPING) | ROW_OPTIONS | BIT(OPTIONS_SHARES) | SELECTING_OPTIONS |
                     BIT(OPTIONS_METRIC) | BIT(OPTIONS_COMPARING) | WRITING_OPTIONS,
    .own_help = (const struct own_help[]){{"sort", "largest first (change), or a key"}, {0}},
    .default_by = "op",
    .columns = &diff_columns,
    .input_use = INPUTS_APART,
};
