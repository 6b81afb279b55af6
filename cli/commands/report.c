/* opstat report */
#include "cli/commands/report.h"

#include <inttypes.h>
#include <math.h>

#include "cli/present/caveats.h"
#include "cli/present/charts.h"
#include "cli/present/devices.h"
#include "cli/present/inputs.h"
#include "cli/present/notices.h"
#include "cli/present/sections.h"
#include "cli/present/shortfalls.h"
#include "cli/why/answer.h"
#include "formats/json.h"
#include "formats/numbers.h"
#include "stats/analyses/autograd_wait.h"
#include "stats/analyses/busy.h"
#include "stats/analyses/origin_keys.h"
#include "stats/report/call_tree.h"
#include "stats/report/columns.h"
#include "trace/schema.h"

/* What a table adds up to. */
struct totals {
    struct cell calls, self, busy;
};

static struct totals totals_of(const struct settings *s, const struct tally *tally,
                               const struct scope_report *part) {
    const struct sums *sum = &part->sums;
    return (struct totals){
        .calls = set_has(sum->known, MEASURE_CALLS) ? integer_cell(sums_value(sum, MEASURE_CALLS))
                                                    : NULL_CELL,
        .self = s->per_run ? real_cell(part->weight) : integer_cell(sums_value(sum, MEASURE_SELF)),
        .busy = busy_time(tally, part->scope),
    };
}

/* "288 of 776 spans selected, 61.20 ms of 70.05 ms" */
static void add_summary(struct buf *text, const struct document *document, const struct settings *s,
                        const struct tally *tally, enum scope scope, const struct totals *totals) {
    const struct scope_tally *all = &tally->scopes[scope];
    bool is_counted = totals->calls.type != CELL_NULL;
    bool is_part = is_counted && totals->calls.integer < all->calls;
    if (is_part)
        buf_printf(text, "%" PRId64 " of ", totals->calls.integer);
    if (is_counted) {
        add_counted(text, (uint64_t)all->calls, "span");
        buf_puts(text, is_part ? " selected, " : ", ");
    }
    buf_puts(text, document->has_plain_weights ? "a weight of " : "");
    document_add_time(document, text, cell_number(totals->self));
    if (s->per_run) {
        bool has_own_runs = keys_in(&s->query.by) & ORIGIN_KEYS;
        buf_printf(text, "%s per run (%s)", has_own_runs ? " in all rows, each" : "",
                   s->per_run->name);
        return;
    }
    if (is_part) {
        buf_puts(text, " of ");
        add_duration(text, all->self);
    }
    if (totals->busy.type != CELL_NULL && scope != SCOPE_HOST) {
        buf_puts(text, ", busy for ");
        add_duration(text, cell_number(totals->busy));
    }
}

/* The warm-up may be that of a saved report. */
static bool has_warmup(const origin_list *origins) {
    vec_each (origin, origins)
        if (origin->warmup > 0)
            return true;
    return false;
}

static void present_table(struct document *document, const struct settings *s,
                          const struct report *report, struct scope_report *part) {
    struct totals totals = totals_of(s, report->tally, part);
    struct buf summary = {0};
    add_summary(&summary, document, s, report->tally, part->scope, &totals);
    part->table.usual_time = cell_number(totals.self);
    struct section *section = present_scope(document, report, part, buf_cstr(&summary));
    section->fields = json_pack("{so so so}", SAVED_SPANS, cell_to_json(totals.calls), SAVED_SELF,
                                cell_to_json(totals.self), SAVED_BUSY, cell_to_json(totals.busy));
    if (part->scope == SCOPE_DEVICE)
        section->remark = describe_shares(document, report->tally);
    double outside_runs = report->tally->groups.at[MAIN_SELECTION].outside_runs[part->scope];
    if (outside_runs > 0 && has_warmup(&report->tally->origins))
        json_object_set_new(section->fields, SAVED_OUTSIDE_RUNS,
                            json_integer(llround(fmin(outside_runs, DECIMAL_LIMIT))));
    vec_free(&summary);
}

/* The page of a timeline opens with what `opstat why` finds, unless only some of its spans are
 * asked for. */
static bool shows_faults(const struct settings *s) {
    return s->format->shows_charts && s->query.filters.len == 0 && diagnosis_suits(&s->query);
}

static void present_why(struct document *document, struct work *work, struct tally *tally) {
    const struct settings *s = work->settings;
    struct diagnosis diagnosis = {0};
    if (shows_faults(s) && diagnose(&diagnosis, work, tally))
        present_faults(document, &diagnosis);
    diagnosis_free(&diagnosis);
    bool has_timeline =
        busy_time(tally, SCOPE_HOST).type != CELL_NULL && !tally->origins.at->saved.report;
    if (s->style.is_terminal && has_timeline)
        vec_push(&document->notes, "`opstat why` says what to fix first.");
}

static void write_report(struct work *work, struct tally *tally, struct report *report) {
    const struct settings *s = work->settings;
    const origin_list *origins = &tally->origins;
    struct document document = {0};
    present_head(&document, REPORT_SCHEMA, s, origins);
    present_inputs(&document, "", origins->at, origins->len, false);
    present_layout(&document, report);
    present_column_caveats(&document, s, report);
    vec_each (part, &report->scopes)
        present_table(&document, s, report, part);
    present_charts(&document, s, report, NULL);
    present_device_charts(&document, s, tally);
    present_notes(&document, s, report);
    collect_warnings(&work->warnings, report);
    present_why(&document, work, tally);
    /* Freeing the groups early leaves room to draw and write a large table. */
    vec_each (groups, &tally->groups)
        if (groups != call_tree_groups(tally, &s->query))
            groups_free(groups);
    present_flame_graphs(&document, s, report, NULL);
    vec_each (groups, &tally->groups)
        groups_free(groups);
    work_write(work, &document);
    document_free(&document);
}

bool report_gather(struct work *work, const struct analysis *more, enum key stack_key,
                   struct tally *tally) {
    struct settings *s = work->settings;
    view_prepare_query(&s->view, &s->query, s->per_run ? USUAL_SAMPLES : 0);
    query_add(&s->query, MAIN_SELECTION, more, NULL);
    charts_prepare_query(s->format, &s->query, stack_key);
    if (s->format->for_people || query_keeps_runs(&s->query))
        gpu_add(&s->query, false, s->format->shows_charts);
    if (s->format->for_people)
        query_add(&s->query, MAIN_SELECTION, &autograd_wait_analysis, NULL);
    if (shows_faults(s))
        diagnosis_prepare_for_faults(&s->query);
    s->query.request.compiled = query_keeps_runs(&s->query);
    return work_begin(work) && work_gather(work, 0, tally);
}

bool report_write(struct work *work, struct tally *tally) {
    const struct settings *s = work->settings;
    struct per_run per_run;
    per_run_init(&per_run, s->per_run, tally, &s->query);
    struct figure_maker figure_maker = per_run_figures(&per_run);
    struct report report;
    if (report_add_up(&report, tally, &s->query, work->err)) {
        report_make_tables(&report, &s->view, &figure_maker);
        write_report(work, tally, &report);
    }
    report_free(&report);
    per_run_free(&per_run);
    return !failed(work->err);
}

static bool run_report(struct work *work) {
    struct tally tally = {0};
    bool ok = report_gather(work, NULL, KEY_PATH, &tally) && report_write(work, &tally);
    tally_free(&tally);
    return ok;
}

const struct command report_command = {
    "report",
    "[OPTION]... INPUT...",
    "where did the time go?",
    .examples = "  opstat trace.json.gz --by op,shape -f conv -s avg -c +p99\n"
                "  opstat ranks/ --scope device --by rank,kind -w 1 -o report.html\n",
    .run = run_report,
    .option_groups = BIT(OPTIONS_GROUPING) | ROW_OPTIONS | BIT(OPTIONS_SHARES) | SELECTING_OPTIONS |
                     BIT(OPTIONS_PER_RUN) | BIT(OPTIONS_PEAK) | BIT(OPTIONS_LABEL) |
                     WRITING_OPTIONS,
    .default_by = "op",
    .columns = &report_columns,
    .has_stacks = true,
};
