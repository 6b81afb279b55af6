/* opstat export */
#include "cli/export/exporter.h"
#include "cli/export/span_table.h"
#include "cli/present/shortfalls.h"
#include "cli/work.h"
#include "stats/report/columns.h"

#define USUAL_KEYS "file,rank,run,thread,op,shape"
#define TABLE_OPTIONS (BIT(OPTIONS_GROUPING) | BIT(OPTIONS_COLUMNS) | BIT(OPTIONS_FORMAT))

static bool has_one_recording(struct work *work) {
    const struct choices *choices = &work->settings->choices;
    size_t count = work->inputs.at->recordings.len;
    if (count != 1)
        return error_set(
            work->err,
            "export takes one file, and %s %zu; name the one that you want, or give --format csv",
            choices->inputs.len > 1 ? "was given" : "the directory holds", count);
    return true;
}

static void collect_export_warnings(struct work *work, const struct tally *tally, bool has_spans) {
    const struct settings *s = work->settings;
    struct report report = report_without_tables(
        &s->query, tally, s->query.scopes != 0 ? s->query.scopes : ALL_SCOPES);
    collect_input_warnings(&work->warnings, &report, chosen(&s->choices, OPT_BY));
    if (!has_spans)
        warn_of_no_spans(&work->warnings, &report);
}

static bool export_trace(struct work *work) {
    struct settings *s = work->settings;
    if (chosen(&s->choices, OPT_BY) || chosen(&s->choices, OPT_COLUMNS))
        return error_set(work->err,
                         "--by and --columns are for a table of spans; add --format csv");
    struct exporter exporter = {&work->output};
    query_select(&s->query, 0);
    query_add(&s->query, MAIN_SELECTION, &export_analysis, &(struct exporter *){&exporter});
    if (!work_begin(work) || !has_one_recording(work) || !work_open_output(work))
        return false;
    struct tally tally = {0};
    if (work_gather(work, 0, &tally)) {
        exporter_finish(&exporter);
        collect_export_warnings(work, &tally, tally_group_count(&tally) > 0);
    }
    exporter_free(&exporter);
    tally_free(&tally);
    return !failed(work->err);
}

static bool export_table(struct work *work, bool as_database) {
    struct settings *s = work->settings;
    const struct choice *output = chosen(&s->choices, OPT_OUTPUT);
    if (output && output->is_default)
        return error_set(work->err,
                         "the configuration's output %s may be meant for a report; give -o FILE",
                         output->text);
    struct span_table table = {{&work->output, work->err}};
    struct tally tally = {0};
    if (span_table_prepare(&table, &s->query, &s->view.columns, work->err) && work_begin(work) &&
        work_open_output(work) && span_table_begin(&table, &s->query, as_database) &&
        work_gather(work, 0, &tally))
        collect_export_warnings(work, &tally, table.rows > 0);
    span_table_free(&table);
    tally_free(&tally);
    return !failed(work->err);
}

static bool run_export(struct work *work) {
    struct settings *s = work->settings;
    s->query.needs_timeline_for = "`opstat export`";
    if (!chosen(&s->choices, OPT_FORMAT))
        return s->is_database ? export_table(work, true) : export_trace(work);
    if (s->format->write == write_json)
        return export_trace(work);
    if (s->format->write == write_csv)
        return export_table(work, false);
    return error_set(
        work->err, "an export cannot be written as %s; give -o FILE.json, FILE.csv or FILE.sqlite",
        s->format->name);
}

const struct command export_command = {
    "export",
    "[OPTION]... INPUT...",
    "spans for a viewer or pandas",
    .examples = "  opstat export huge.json.gz --where 'run=^3$' -o step.json\n"
                "  opstat export ranks/ --by rank,op,module -c flops -o spans.csv\n",
    .run = run_export,
    .option_groups = SELECTING_OPTIONS | TABLE_OPTIONS | BIT(OPTIONS_PEAK),
    .without_defaults = TABLE_OPTIONS,
    .own_help =
        (const struct own_help[]){{"by", "a table's keys (" USUAL_KEYS ")"},
                                  {"columns", "add columns to a table, such as flops or gpu"},
                                  {"format", "json for a viewer, or csv for a table"},
                                  {"output", "write to FILE.json, FILE.csv or FILE.sqlite"},
                                  {0}},
    .default_by = USUAL_KEYS,
    .columns = &report_columns,
    .own_extensions = ".json, .csv, .sqlite",
    .writes_databases = true,
    .may_be_an_input = true,
};
