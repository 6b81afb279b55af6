#include "cli/present/verdicts.h"

#include <inttypes.h>
#include <math.h>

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
    if (diff->has_gap && diff->of_gap.verdict != VERDICT_SAME)
        buf_printf(text, " The time between ops is %s.", verdict_words[diff->of_gap.verdict].name);
}

/* Few files cannot give much: they fall apart entirely in one of (m + n choose m) orders. */
static double confidence_of_bounds(const struct diff *diff) {
    double orders = 1;
    for (uint32_t i = 1; i <= repeats_in(&diff->repeats, SIDE_BASE); i++)
        orders = orders * (repeats_in(&diff->repeats, SIDE_NEW) + i) / i;
    return 100 - 100 * MAX(diff->comparer.rules.bound_alpha, 1 / orders);
}

/* The rows' estimates leave out how fast the machine was, and the sum's does not. */
static void add_rest_of_change(struct buf *text, const struct document *document,
                               const struct diff *diff, enum scope scope) {
    const struct comparison *sum = &diff->of_scopes[scope];
    double rest = sum->shift;
    for (uint32_t group = 1; group <= tally_group_count(&diff->tally); group++)
        if (tally_scope(&diff->tally, group) == scope)
            rest -= comparison_shown_change(&diff->of_groups[group]);
    bool rows_add_up =
        !query_groups_by(diff->report.query, KEY_RANK); /* a job's sum is its ranks' mean */
    if (!rows_add_up || diff->metric->heading.quantity != AS_TIME ||
        fabs(rest) <= sum->typical / 1000)
        return;
    buf_printf(text, "The rows leave %c", rest > 0 ? '+' : '-');
    document_add_time(document, text, fabs(rest));
    buf_printf(text, " of the %s's change, which hit them all alike, as the machine's speed does.",
               scope_names[scope]);
}

static bool counts_nested_again(const struct diff *diff) {
    enum measure metric = diff->comparer.rules.metric;
    return metric == MEASURE_TOTAL || metric == MEASURE_OUTER || metric == MEASURE_GPU;
}

static void note_repeats(struct document *document, const struct diff *diff) {
    vec_push(
        &document->notes,
        document_printf(document,
                        "From %" PRIu32 " against %" PRIu32
                        " recordings, made %s; Low%% and High%% each hold with %.4g%% confidence.",
                        repeats_in(&diff->repeats, SIDE_BASE), repeats_in(&diff->repeats, SIDE_NEW),
                        diff->comparer.rules.is_apart ? "apart" : "in turns (else give --apart)",
                        confidence_of_bounds(diff)));
}

/* Each file that is a single run is a sample of its own already. */
static bool takes_runs_of_one_process(const struct diff *diff) {
    return diff->repeats.fewest < ENOUGH_REPEATS || diff->repeats.has_several_runs;
}

/* Another GPU or another precision renames most kernels, and then few rows have both sides. */
static bool is_mostly_unpaired(const struct diff *diff) {
    size_t rows = 0, unpaired = 0;
    for (uint32_t group = 1; group <= tally_group_count(&diff->tally); group++) {
        enum verdict verdict = diff->of_groups[group].verdict;
        if (!set_has(diff->report.shown_scopes, tally_scope(&diff->tally, group)))
            continue;
        rows++;
        unpaired += verdict == VERDICT_ADDED || verdict == VERDICT_REMOVED;
    }
    return 2 * unpaired > rows && !query_groups_by(diff->report.query, KEY_FAMILY);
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
    if (!diff->goes_by_repeats)
        buf_printf(text, " and if p is below %g", rules->alpha);
    if (chosen(&s->choices, OPT_GATE))
        buf_printf(text, ", and the gate ignores rows under %g%% of their table",
                   chosen_real(&s->choices, OPT_GATE_MIN_PERCENT, 1));
    buf_putc(text, '.');
    vec_free(&filters);
}

void present_verdicts(struct document *document, const struct settings *settings,
                      const struct diff *diff) {
    struct buf text = {0};
    for (size_t i = 0; diff->goes_by_repeats && i < diff->report.scopes.len; i++) {
        add_rest_of_change(&text, document, diff, diff->report.scopes.at[i].scope);
        if (text.len > 0)
            vec_push(&document->notes, document_keep(document, &text));
    }
    bool has_ops = !origin_has_unlike_runs(diff->tally.origins.at) &&
                   !origin_fact(diff->tally.origins.at, SAMPLE_TIME_FACT);
    if (has_ops && is_mostly_unpaired(diff))
        vec_push(&document->notes, "Most rows are on one side only. --by family compares what they "
                                   "do, whatever they are called.");
    if (counts_nested_again(diff))
        vec_push(&document->notes,
                 "(all) adds up the rows, and so counts what is nested in several of them again.");
    if (diff->goes_by_repeats)
        note_repeats(document, diff);
    else if (takes_runs_of_one_process(diff))
        vec_push(&document->notes,
                 document_printf(
                     document,
                     "Two processes of one program often differ by more than %g%%. To be sure, "
                     "record three or more files a side, in turns, and compare their directories.",
                     diff->comparer.rules.threshold));
    add_lead(&text, diff);
    document->lead = document_keep(document, &text);
    if (settings->format->is_passed_on) {
        add_method(&text, settings, diff);
        vec_push(&document->notes, document_keep(document, &text));
    }
    vec_free(&text);
}
