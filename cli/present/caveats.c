#include "cli/present/caveats.h"

#include "formats/numbers.h"
#include "stats/analyses/flops.h"
#include "stats/report/columns.h"
#include "stats/report/tree.h"

#define KEYS_THAT_NAME_OPS (BIT(KEY_OP) | BIT(KEY_NAME) | BIT(KEY_BASE) | PATH_KEYS)

enum { MAX_NAMED = 3 };

static bool is_named(const struct column *column, const char *name) {
    return strcmp(column->heading.name, name) == 0;
}

static bool has_column(const struct report *report, const char *name) {
    vec_each (column, &report->columns)
        if (is_named(*column, name))
            return true;
    return false;
}

static bool follows_per_run(const struct column *column) {
    if (column->follows_weight || column == &total_share_column)
        return true;
    return column_adds_up(column) && set_has(USUAL_SAMPLES, column->which);
}

/* Beside figures per run, the others would be taken for such. */
static void set_apart_all_runs(struct document *document, struct report *report) {
    struct buf titles = {0};
    for (size_t i = 0; i < report->columns.len; i++) {
        const struct column *column = report->columns.at[i];
        if (follows_per_run(column))
            continue;
        bool is_asked_for = view_names_column(report->view, column);
        vec_each (part, &report->scopes) {
            part->table.columns.at[i].is_hidden |= !is_asked_for;
            part->table.columns.at[i].title =
                document_printf(document, "%s*", column->heading.title);
        }
        if (is_asked_for)
            buf_list(&titles, str_of(column->heading.title));
    }
    if (titles.len > 0)
        vec_push(
            &document->notes,
            document_printf(document, "* Over all runs, and not per run: %s.", buf_cstr(&titles)));
    vec_free(&titles);
}

/* In a row of many ops, the durations of nested spans count the same time again. */
static void hide_nested_totals(struct report *report, struct scope_report *part) {
    bit_set keys = keys_in(&report->query->by);
    vec_each (filter, &report->query->filters)
        keys |= filter->excludes ? 0 : BIT(filter->key);
    bool nests = sums_value(&part->sums, MEASURE_TOTAL) > sums_value(&part->sums, MEASURE_SELF);
    if (!nests || keys & KEYS_THAT_NAME_OPS)
        return;
    for (size_t i = 0; i < report->columns.len; i++) {
        const struct column *column = report->columns.at[i];
        bool is_of_durations = is_named(column, "total") || is_named(column, "avg") ||
                               is_named(column, "min") || is_named(column, "max");
        if (is_of_durations && !view_names_column(report->view, column))
            part->table.columns.at[i].is_hidden = true;
    }
}

/* Whether a row adds up ready-made rows that may lie inside each other. */
static bool adds_up_nested_rows(const struct report *report, const struct scope_report *part) {
    const key_list *by = &report->query->by;
    bit_set keys = report->view->nesting == ROWS_BY_KEY ? BIT(by->at[0]) : keys_in(by);
    keys = keys_implied(keys) | RUN_KEYS | BIT(KEY_FILE) | BIT(KEY_RANK);
    vec_each (origin, &report->tally->origins) {
        bit_set stated = origin->saved.report ? origin->saved.keys : BIT(KEY_OP);
        if (part->sums.has_summaries && stated & ~keys)
            return true;
    }
    return false;
}

static void note_regrouping(struct document *document, const struct report *report,
                            const struct scope_report *part) {
    bool has_gpu = has_column(report, "gpu") && sums_has(&part->sums, MEASURE_GPU);
    bool has_outer = has_column(report, "outer") && sums_has(&part->sums, MEASURE_OUTER);
    if ((has_gpu || has_outer) && adds_up_nested_rows(report, part))
        vec_push(&document->notes,
                 document_printf(document,
                                 "%s adds up the rows of a saved report or a table, so what is "
                                 "nested may count several times. The trace would count it once.",
                                 !has_outer ? "GPU"
                                 : has_gpu  ? "Each of GPU and Outer"
                                            : "Outer"));
}

static void note_uncounted_flops(struct document *document, const struct tally *tally) {
    struct uncounted_flops uncounted = flops_uncounted(tally);
    if (uncounted.ops.len == 0)
        return;
    struct buf names = {0};
    for (size_t i = 0; i < MIN(uncounted.ops.len, MAX_NAMED); i++)
        buf_list(&names, tally_text(tally, uncounted.ops.at[i].op));
    if (uncounted.ops.len > MAX_NAMED)
        buf_printf(&names, " and %zu more", uncounted.ops.len - MAX_NAMED);
    vec_push(&document->notes,
             document_printf(
                 document,
                 "The FLOPs lack %s (%.1f%% of the time), for want of a formula or of shapes.",
                 buf_cstr(&names), uncounted.percent));
    vec_free(&names);
    vec_free(&uncounted.ops);
}

void present_column_caveats(struct document *document, const struct settings *settings,
                            struct report *report) {
    if (!settings->format->for_people)
        return;
    if (settings->per_run)
        set_apart_all_runs(document, report);
    vec_each (part, &report->scopes) {
        hide_nested_totals(report, part);
        if (part->scope != SCOPE_HOST)
            continue;
        note_regrouping(document, report, part);
        if (has_column(report, "bytes_per_s") && sums_has(&part->sums, MEASURE_TIMED_BYTES))
            vec_push(&document->notes,
                     "On the host, Bytes/s counts whole tensors as they were recorded, and "
                     "not what was read or written, so it is no bandwidth.");
    }
    note_uncounted_flops(document, report->tally);
}
