/* opstat tree */
#include "stats/report/tree.h"
#include "cli/commands/report.h"
#include "stats/analyses/gpu_column.h"
#include "stats/report/columns.h"

static void add_column(struct view *view, const char *name) {
    vec_push(&view->columns, column_find(&report_columns, str_of(name)));
}

static void drop_column(struct view *view, const struct column *unwanted) {
    size_t kept = 0;
    vec_each (column, &view->columns)
        if (*column != unwanted)
            view->columns.at[kept++] = *column;
    view->columns.len = kept;
}

/* Sampled stacks do not. */
static bool counts_calls(const struct tally *tally) {
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        if (tally->scopes[scope].calls > 0)
            return true;
    return false;
}

/* A drawn tree has few columns. */
static void prepare_drawing(struct view *view, const struct choices *choices) {
    column_list named = view->columns;
    view->are_columns_preset = named.len == 0;
    view->columns = (column_list){0};
    vec_push(&view->columns, &total_share_column);
    add_column(view, "total");
    if (view->has_default_columns) {
        add_column(view, "self");
        add_column(view, "count");
    }
    vec_append(&view->columns, named.at, named.len);
    if (view->sort)
        vec_push(&view->columns, view->sort);
    vec_free(&named);
    view->has_default_columns = false;
    view->nesting = ROWS_AS_TREE;
    view->min_percent = chosen_real(choices, OPT_MIN_PERCENT, 1);
}

static bool host_has_gpu_time(const struct tally *tally) {
    for (uint32_t group = 1; group <= tally_group_count(tally); group++)
        if (sums_value(tally_sums(tally, group), MEASURE_GPU) > 0)
            return true;
    return false;
}

static bool run_tree(struct work *work) {
    struct settings *s = work->settings;
    bool has_usual_columns = s->view.has_default_columns;
    s->view.depth = chosen_count(&s->choices, OPT_DEPTH, 0);
    if (s->format->nests_rows)
        prepare_drawing(&s->view, &s->choices);
    struct tally tally = {0};
    if (report_gather(work, &gpu_column_analysis, KEY_STACK, &tally)) {
        if (s->format->nests_rows && !set_has(tally.keys_seen, KEY_STACK)) { /* a saved report */
            s->view.nesting = ROWS_FLAT;
            drop_column(&s->view, &total_share_column);
        }
        if (s->format->nests_rows && has_usual_columns && !counts_calls(&tally))
            drop_column(&s->view, column_find(&report_columns, str_of("count")));
        /* The column is a sum over all runs, which people would take for one per run. */
        bool has_gpu_time = host_has_gpu_time(&tally) && !(s->per_run && s->format->for_people);
        if (has_usual_columns && has_gpu_time)
            add_column(&s->view, "gpu");
        /* The device's own tree would say again what that column says. */
        if (s->format->nests_rows && s->query.scopes == 0 && has_gpu_time)
            s->query.scopes = BIT(SCOPE_HOST);
        report_write(work, &tally);
    }
    tally_free(&tally);
    return !failed(work->err);
}

const struct command tree_command = {
    "tree",
    "[OPTION]... INPUT...",
    "where did time go, top down?",
    .examples = "  opstat tree trace.json.gz -w 1 --depth 4\n"
                "  opstat tree trace.json.gz --under 'nn.Module: .*Attention' -m 0.1\n",
    .run = run_tree,
    .option_groups = ROW_OPTIONS | BIT(OPTIONS_SHARES) | BIT(OPTIONS_DEPTH) | SELECTING_OPTIONS |
                     BIT(OPTIONS_PER_RUN) | BIT(OPTIONS_PEAK) | BIT(OPTIONS_LABEL) |
                     WRITING_OPTIONS,
    .without_defaults = ROW_OPTIONS | BIT(OPTIONS_SHARES),
    .own_help = (const struct own_help[]){{"sort", "largest first (total)"},
                                          {"min-percent", "hide rows under P percent (1 in text)"},
                                          {0}},
    .default_by = "stack",
    .default_sort = "total",
    .columns = &report_columns,
    .has_stacks = true,
    .may_be_an_input = true,
};
