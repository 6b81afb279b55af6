/* opstat why */
#include "cli/present/inputs.h"
#include "cli/present/shortfalls.h"
#include "cli/why/answer.h"

#define WHY_SCHEMA "opstat-why/1"

static void write_answer(struct work *work, struct tally *tally) {
    const struct settings *s = work->settings;
    struct diagnosis diagnosis = {0};
    struct document document = {
        .has_named_tables = true, .page.leads_with_charts = true, .size_limit = COMMENT_LIMIT};
    document.blank = findings_table(&document);
    present_head(&document, WHY_SCHEMA, s, &tally->origins);
    bool has_run = diagnose(&diagnosis, work, tally);
    if (has_run)
        present_answer(&document, &diagnosis);
    struct report report =
        report_without_tables(&s->query, tally, BIT(SCOPE_HOST) | BIT(SCOPE_DEVICE));
    collect_input_warnings(&work->warnings, &report, false);
    if (!has_run)
        warn(&work->warnings, WARN_NO_SPANS,
             "there is no run to explain; `opstat info` says what the input holds");
    if (!failed(work->err))
        work_write(work, &document);
    document_free(&document);
    diagnosis_free(&diagnosis);
}

static bool run_why(struct work *work) {
    struct query *query = &work->settings->query;
    if (!diagnosis_suits(query))
        return error_set(work->err, "why explains whole runs, so it takes no --under, and --where "
                                    "only on run, step, rank, file or op");
    diagnosis_prepare_query(query);
    struct tally tally = {0};
    if (work_begin(work) && work_gather(work, 0, &tally))
        write_answer(work, &tally);
    tally_free(&tally);
    return !failed(work->err);
}

const struct command why_command = {
    "why",
    "[OPTION]... INPUT...",
    "what should I fix first?",
    .examples = "  opstat why trace.json.gz\n"
                "  opstat why ranks/ -o why.html\n",
    .run = run_why,
    .option_groups = BIT(OPTIONS_TOP) | SELECTING_OPTIONS | BIT(OPTIONS_PEAK) | WRITING_OPTIONS,
    .without_defaults = BIT(OPTIONS_TOP) | BIT(OPTIONS_FILTERS),
    .own_help = (const struct own_help[]){{"top", "show N findings (6 in text)"},
                                          {"focus", "keep findings whose subject matches"},
                                          {"exclude", "drop findings whose subject matches"},
                                          {0}},
    .default_by = "op",
    .may_be_an_input = true,
};
