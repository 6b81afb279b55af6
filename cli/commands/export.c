/* opstat export */
#include "cli/export/exporter.h"
#include "cli/present/shortfalls.h"
#include "cli/work.h"

static bool has_one_recording(struct work *work) {
    const struct choices *choices = &work->settings->choices;
    size_t count = work->inputs.at->recordings.len;
    if (count != 1)
        return error_set(work->err, "export takes one file, and %s %zu; name the one that you want",
                         choices->inputs.len > 1 ? "was given" : "the directory holds", count);
    return true;
}

/* That goes for the extension of -o too, which a configuration may have meant for a report. */
static bool check_format(const struct settings *s, struct error *err) {
    return !chosen(&s->choices, OPT_FORMAT) || s->format->write == write_json ||
           error_set(err, "an export is JSON, and cannot be written as %s; give -o FILE.json",
                     s->format->name);
}

static void collect_export_warnings(struct work *work, const struct tally *tally) {
    const struct settings *s = work->settings;
    struct report report = report_without_tables(
        &s->query, tally, s->query.scopes != 0 ? s->query.scopes : ALL_SCOPES);
    collect_input_warnings(&work->warnings, &report, false);
    if (tally_group_count(tally) == 0)
        warn_of_no_spans(&work->warnings, &report);
}

static bool run_export(struct work *work) {
    struct settings *s = work->settings;
    struct exporter exporter = {&work->output};
    s->query.needs_timeline_for = "`opstat export`";
    query_select(&s->query, 0);
    query_add(&s->query, MAIN_SELECTION, &export_analysis, &(struct exporter *){&exporter});
    if (!check_format(s, work->err) || !work_begin(work) || !has_one_recording(work) ||
        !work_open_output(work))
        return false;
    struct tally tally = {0};
    if (work_gather(work, 0, &tally)) {
        exporter_finish(&exporter);

        collect_export_warnings(work, &tally);
    }
    exporter_free(&exporter);
    tally_free(&tally);
    return !failed(work->err);
}

const struct command export_command = {
    "export",
    "[OPTION]... INPUT",
    "cut out a part for a viewer",
    .examples = "  opstat export huge.json.gz --where 'run=^3$' -o step.json\n"
                "  opstat export run.log --from 2s --to 2.1s -o part.json.gz\n",
    .run = run_export,
    .option_groups = SELECTING_OPTIONS | BIT(OPTIONS_FORMAT),
    .without_defaults = BIT(OPTIONS_FORMAT),
    .own_help = (const struct own_help[]){{"format", "only json"},
                                          {"output", "write to FILE; .gz or .zst compresses"},
                                          {0}},
    .default_by = "op",
    .may_be_an_input = true,
};
