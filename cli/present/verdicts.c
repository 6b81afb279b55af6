#include "cli/present/verdicts.h"

#include <inttypes.h>

#include "formats/json.h"
#include "formats/labels.h"
#include "formats/numbers.h"
#include "stats/report/run_series.h"

/* The median over the runs of each side. False unless every origin knows it. */
static bool wall_times(const struct diff *diff, enum run_clock clock, double times[SIDE_COUNT]) {
    const origin_list *origins = &diff->tally.origins;
    size_t firsts[] = {0, diff->base_origins, origins->len};
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        struct run_series series =
            run_series_by_clock(origins->at + firsts[side], firsts[side + 1] - firsts[side], clock);
        times[side] = series.median;
        run_series_free(&series);
    }
    return origins_know(origins->at, origins->len, clock) && times[SIDE_BASE] > 0 &&
           times[SIDE_NEW] > 0;
}

static double percent_change(const double times[SIDE_COUNT]) {
    return percent_of(times[SIDE_NEW] - times[SIDE_BASE], times[SIDE_BASE]);
}

static json_t *times_to_json(const double times[SIDE_COUNT]) {
    return json_pack("{sf sf sf sf}", "base_ns", times[SIDE_BASE], "new_ns", times[SIDE_NEW],
                     "change_ns", times[SIDE_NEW] - times[SIDE_BASE], "change_percent",
                     percent_change(times));
}

void present_wall_time(struct document *document, const struct diff *diff) {
    double markers[SIDE_COUNT], windows[SIDE_COUNT];
    if (!wall_times(diff, BY_MARKER, markers))
        return;
    json_object_set_new(document->head, "wall", times_to_json(markers));
    bool has_windows = wall_times(diff, BY_WINDOW, windows);
    if (has_windows)
        json_object_set_new(document->head, "window", times_to_json(windows));
    const double *times = has_windows ? windows : markers;
    struct buf text = {0};
    buf_puts(&text, "A run took ");
    add_duration(&text, times[SIDE_BASE]);
    buf_puts(&text, " and now takes ");
    add_duration(&text, times[SIDE_NEW]);
    buf_printf(&text, ": %+.1f%% (median wall time%s).", percent_change(times),
               has_windows ? ", until the device has finished" : "");
    vec_push(&document->headings, document_keep(document, &text));
    vec_free(&text);
}

/* The gate */

static struct label label_of(struct document *document, const struct diff *diff, uint32_t group,
                             size_t position) {
    return tally_label(&diff->tally, diff->report.query->by.at[position],
                       tally_keys(&diff->tally, group)[position], &document->arena);
}

static void add_failure(struct document *document, struct buf *text, const struct diff *diff,
                        const struct gate_failure *failure) {
    const struct comparison *c = failure->comparison;
    buf_printf(text, "%s, ", scope_names[failure->scope]);
    if (c->has_bounds)
        buf_printf(text, "%.1f%% to %.1f%% slower: ", c->bounds[BOUND_LOW], c->bounds[BOUND_HIGH]);
    else if (c->time[SIDE_BASE] > 0)
        buf_printf(text, "%.1f%% slower: ", comparison_change(c) * 100 / c->time[SIDE_BASE]);
    else
        buf_printf(text, "%s: ", verdict_words[c->verdict].name);
    if (failure->group == 0) {
        buf_puts(text, "the sum of all rows");
        return;
    }
    for (size_t i = 0; i < diff->report.query->by.len; i++) {
        struct label label = label_of(document, diff, failure->group, i);
        buf_puts(text, i > 0 ? " / " : "");
        add_label(text, &label);
    }
}

/* A row as in its table, with all the usual columns. The table's sum has no keys. */
static json_t *failure_to_json(struct document *document, const struct diff *diff,
                               const struct gate_failure *failure) {
    json_t *object =
        json_pack("{ss sb}", "scope", scope_names[failure->scope], "is_sum", failure->group == 0);
    for (size_t i = 0; failure->group != 0 && i < diff->report.blank.keys.len; i++) {
        struct label label = label_of(document, diff, failure->group, i);
        set_key_field(object, &diff->report.blank.keys.at[i], &label);
    }
    struct figures figures = {failure->sums, .comparison = failure->comparison};
    for (const struct column *column = diff->report.view->column_set->all; column->get; column++)
        if (column->showing != SHOW_ON_REQUEST)
            set_cell_field(object, &column->heading, column->get(&figures, column->which));
    return object;
}

static void present_gate(struct document *document, const struct diff *diff, double min_percent) {
    gate_failure_list failures = diff_gate_failures(diff, min_percent);
    bool passed = failures.len == 0;
    struct outcome *outcome = &document->outcome;
    outcome->sentence = passed ? "The gate passed." : "The gate failed:";
    outcome->tone = passed ? TONE_GOOD : TONE_BAD;
    struct buf text = {0};
    json_t *rows = json_array();
    vec_each (failure, &failures) {
        add_failure(document, &text, diff, failure);
        vec_push(&outcome->reasons, document_keep(document, &text));
        json_array_append_new(rows, failure_to_json(document, diff, failure));
    }
    document->tail = json_pack("{s {sb so so}}", "gate", "passed", passed, "failures",
                               texts_to_json(&outcome->reasons), "failed_rows", rows);
    vec_free(&text);
    vec_free(&failures);
}

/* The words around the tables */

/* "Of 12 rows, 2 slower, 1 added." */
static void add_lead(struct buf *text, const struct diff *diff) {
    size_t counts[VERDICT_COUNT] = {0}, rows = 0;
    for (uint32_t group = 1; group <= tally_group_count(&diff->tally); group++)
        if (set_has(diff->report.shown_scopes, tally_scope(&diff->tally, group))) {
            counts[diff->of_groups[group].verdict]++;
            rows++;
        }
    buf_puts(text, "Of ");
    add_counted(text, rows, "row");
    for (enum verdict verdict = VERDICT_SAME + 1; verdict < VERDICT_COUNT; verdict++)
        if (counts[verdict] > 0)
            buf_printf(text, ", %zu %s %s", counts[verdict], counts[verdict] == 1 ? "is" : "are",
                       verdict_words[verdict].name);
    buf_puts(text, counts[VERDICT_SAME] == rows ? ", none changed beyond noise." : ".");
}

static const struct comparison *largest_row(const struct diff *diff, enum scope scope) {
    const struct comparison *largest = NULL;
    for (uint32_t group = 1; group <= tally_group_count(&diff->tally); group++) {
        const struct comparison *c = &diff->of_groups[group];
        if (tally_scope(&diff->tally, group) != scope || !c->has_bounds)
            continue;
        if (!largest || c->time[SIDE_BASE] > largest->time[SIDE_BASE])
            largest = c;
    }
    return largest;
}

/* Few files cannot give much: they fall apart entirely in one of (m + n choose m) orders. */
static double confidence_of_bounds(const struct diff *diff) {
    double orders = 1;
    for (uint32_t i = 1; i <= diff->repeats.count[SIDE_BASE]; i++)
        orders = orders * (diff->repeats.count[SIDE_NEW] + i) / i;
    return 100 - 100 * MAX(diff->comparer.rules.bound_alpha, 1 / orders);
}

static void note_repeats(struct document *document, const struct diff *diff) {
    const struct repeats *repeats = &diff->repeats;
    vec_push(
        &document->notes,
        document_printf(document,
                        "The verdicts rest on the best runs of %" PRIu32 " against %" PRIu32
                        " recordings, made %s.",
                        repeats->count[SIDE_BASE], repeats->count[SIDE_NEW],
                        diff->comparer.rules.is_apart ? "apart" : "in turns (else give --apart)"));
    vec_push(
        &document->notes,
        document_printf(document,
                        "Best%% compares the best run of each side. Low%% and High%% bound the "
                        "change, each with %.4g%% confidence.",
                        confidence_of_bounds(diff)));
    vec_push(&document->notes,
             "A row's bounds leave out how fast the machine was in each recording.");
    vec_each (part, &diff->report.scopes) {
        const struct comparison *sum = &diff->of_scopes[part->scope],
                                *row = largest_row(diff, part->scope);
        if (sum->has_bounds && row)
            vec_push(&document->notes,
                     document_printf(
                         document,
                         "The smallest rise that they could have shown is %.0f%% in the %s's "
                         "sum, and %.0f%% in its largest row.",
                         sum->bounds[BOUND_DETECTABLE], scope_names[part->scope],
                         row->bounds[BOUND_DETECTABLE]));
    }
}

/* Each file that is a single run is a sample of its own already. */
static bool takes_runs_of_one_process(const struct diff *diff) {
    bool has_repeats =
        MIN(diff->repeats.count[SIDE_BASE], diff->repeats.count[SIDE_NEW]) >= ENOUGH_REPEATS;
    return !has_repeats || diff->repeats.has_several_runs;
}

static void add_method(struct buf *text, const struct settings *s, const struct diff *diff) {
    const struct comparison_rules *rules = &diff->comparer.rules;
    struct buf filters = {0};
    vec_each (choice, &s->choices.given) {
        const struct cli_option *option = &cli_options[choice->option];
        if (option->selects || choice->option == OPT_WARMUP || choice->option == OPT_RUN_MARKER)
            buf_printf(&filters, " --%s '%s'", option->name, choice->text);
    }
    buf_printf(text, "Filters:%s. A change counts from %g%%",
               filters.len > 0 ? buf_cstr(&filters) : " none", rules->threshold);
    if (!diff->repeats.are_enough)
        buf_printf(text, " and if p is below %g", rules->alpha);
    if (chosen(&s->choices, OPT_GATE))
        buf_printf(text, ", and the gate ignores rows under %g%% of their table",
                   chosen_real(&s->choices, OPT_GATE_MIN_PERCENT, 1));
    buf_putc(text, '.');
    vec_free(&filters);
}

void present_verdicts(struct document *document, const struct settings *settings,
                      const struct diff *diff) {
    if (chosen(&settings->choices, OPT_GATE))
        present_gate(document, diff, chosen_real(&settings->choices, OPT_GATE_MIN_PERCENT, 1));
    if (diff->repeats.are_enough)
        note_repeats(document, diff);
    else if (takes_runs_of_one_process(diff))
        vec_push(&document->notes,
                 document_printf(
                     document,
                     "Two processes of one program often differ by more than %g%%. To be sure, "
                     "record three or more files a side, in turns, and compare their directories.",
                     diff->comparer.rules.threshold));
    struct buf text = {0};
    add_lead(&text, diff);
    document->lead = document_keep(document, &text);
    if (settings->format->is_passed_on) {
        add_method(&text, settings, diff);
        vec_push(&document->notes, document_keep(document, &text));
    }
    vec_free(&text);
}
