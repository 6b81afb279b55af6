#include "cli/why/answer.h"

#include <inttypes.h>
#include <math.h>

#include "cli/why/words.h"
#include "formats/json.h"
#include "formats/numbers.h"

enum {
    USUAL_FINDINGS = 6,
    OPS_OF_A_HEALTHY_RUN = 3,
    MOST_FAMILIES = 4,
    MOST_PARTS_DRAWN = 6,
    WORTH_A_WORD_PERCENT = 5
};

static const char *keep_text(struct document *document, const char *text) {
    return document_printf(document, "%s", text);
}

static double percent_of_run(const struct diagnosis *d, double time) {
    return percent_of(time, d->usual.length);
}

static void add_cost(struct buf *text, const struct document *document, const struct diagnosis *d,
                     double cost) {
    document_add_time(document, text, cost);
    buf_printf(text, " (%.0f%%)", percent_of_run(d, cost));
}

static bool has_fault(const struct diagnosis *d) {
    vec_each (finding, &d->findings)
        if (!rule_is_ordinary(finding->rule))
            return true;
    return false;
}

/* What neither a finding nor the unexplained time has. */
static double minor_time(const struct diagnosis *d) {
    double rest = d->usual.length - d->usual.unexplained;
    vec_each (finding, &d->findings)
        rest -= finding->rule->is_outside_sum || isnan(finding->cost) ? 0 : finding->cost;
    return fmax(rest, 0);
}

static double mean_of(const struct diagnosis *d, bit_set kinds) {
    expense_list expenses = usual_expenses(&d->usual, kinds, BY_KIND);
    double sum = 0;
    vec_each (expense, &expenses)
        sum += expense->mean;
    vec_free(&expenses);
    return sum;
}

/* The first lines */

static void add_length(struct buf *text, const struct document *document,
                       const struct diagnosis *d) {
    const struct usual_run *usual = &d->usual;
    bool has_runs = usual->origin->runs > 0;
    if (usual->ledger->is_table)
        buf_printf(text, "The %s's rows add up to %s",
                   usual->ledger->is_on_device ? "device" : "host",
                   document->has_plain_weights ? "a weight of " : "");
    else if (origin_has_unlike_runs(usual->origin))
        buf_puts(text, usual->origin->runs > 1 ? "The longest build takes " : "The build takes ");
    else
        buf_puts(text, has_runs ? "A run takes " : "The recording lasts ");
    document_add_time(document, text, usual->length);
    if (usual->count[RUN_IS_USUAL] > 1)
        buf_printf(text, ", as the mean of %" PRIu32, usual->count[RUN_IS_USUAL]);
    if (usual->count[RUN_WARMS_UP] > 0)
        buf_printf(text, " after %" PRIu32 " that warmed up", usual->count[RUN_WARMS_UP]);
    buf_putc(text, '.');
}

static void add_bound(struct buf *text, const struct diagnosis *d) {
    const struct usual_run *usual = &d->usual;
    double idle = percent_of_run(d, usual->idle),
           talk = percent_of_run(d, mean_of(d, BIT(COST_COMMUNICATION)));
    double work =
        percent_of_run(d, mean_of(d, BIT(COST_HOT_OP) | BIT(COST_SCALAR) | BIT(COST_FALLBACK)));
    const char *device = diagnosis_device_noun(d);
    if (usual->ledger->is_table || origin_has_unlike_runs(usual->origin))
        return;
    if (talk > idle && talk > work)
        buf_printf(text, " Communication alone takes %.0f%% of it.", talk);
    else if (!usual->ledger->is_on_device)
        buf_printf(text, " Ops compute for %.0f%% of it%s.", work,
                   work < 50 ? ", so start with the rest" : "");
    else if (idle >= 30)
        buf_printf(text, " The %s is idle for %.0f%% of it%s.", device, idle,
                   usual->unexplained < usual->idle / 2 ? ", so start with the host" : "");
    else
        buf_printf(text, " The %s is busy for %.0f%% of it, so it sets the pace.", device,
                   100 - idle);
}

static void add_work(struct buf *text, const struct diagnosis *d) {
    expense_list families = usual_expenses(&d->usual, ALL_OF(COST_KIND_COUNT), BY_FAMILY);
    size_t named = 0;
    vec_each (family, &families)
        if (family->key.family != 0 && percent_of_run(d, family->mean) >= 2 &&
            named++ < MOST_FAMILIES)
            buf_printf(text, "%s%.0f%% %s", named == 1 ? "By family, it is " : ", ",
                       percent_of_run(d, family->mean),
                       tally_text(d->tally, family->key.family).at);
    buf_repeat(text, '.', named > 0);
    vec_free(&families);
    double peak = diagnosis_peak_percent(d);
    if (peak >= 0.1) /* less means that the ops without a formula do the work */
        buf_printf(text, "%sIts FLOPs reach %.1f%% of the device's peak.", named > 0 ? " " : "",
                   peak);
}

static void present_opening(struct document *document, const struct diagnosis *d) {
    struct buf text = {0};
    add_length(&text, document, d);
    add_bound(&text, d);
    vec_push(&document->headings, document_keep(document, &text));
    if (origin_has_unlike_runs(d->usual.origin))
        buf_puts(&text, "Each instant goes to the job that ends last of those that are running.");
    else
        add_work(&text, d);
    if (text.len > 0)
        vec_push(&document->headings, document_keep(document, &text));
    bool is_known = d->usual.unexplained < d->usual.length / 2;
    if (!has_fault(d) && !d->usual.ledger->is_table && !origin_has_unlike_runs(d->usual.origin))
        vec_push(&document->headings, is_known
                                          ? "Nothing stands out. The time goes to these ops."
                                          : "Most of it cannot be explained from this recording.");
    vec_free(&text);
}

/* The findings */

static void add_item(struct document *document, struct diagnosis *d,
                     const struct finding *finding) {
    struct buf text = {0};
    if (isnan(finding->cost))
        buf_puts(&text, "memory");
    else
        add_cost(&text, document, d, finding->cost);
    vec_push(&document->items, (struct item){document_keep(document, &text),
                                             keep_text(document, finding_sentence(d, finding)),
                                             finding_advice(d, finding),
                                             keep_text(document, finding_command(d, finding))});
    vec_free(&text);
}

void present_faults(struct document *document, struct diagnosis *d) {
    vec_each (finding, &d->findings)
        if (!rule_is_ordinary(finding->rule) && document->items.len < USUAL_FINDINGS)
            add_item(document, d, finding);
}

/* Where no op reaches a finding's share, the largest are still named. */
static void note_largest_ops(struct document *document, struct diagnosis *d) {
    expense_list ops = usual_expenses(&d->usual, BIT(COST_HOT_OP), BY_SUBJECT);
    struct buf text = {0};
    for (size_t i = 0; i < MIN(ops.len, OPS_OF_A_HEALTHY_RUN); i++) {
        buf_puts(&text, i == 0 ? "The largest ops are " : ", ");
        add_subject(&text, str_of(subject_of(d, &ops.at[i].key)));
        buf_printf(&text, " (%.1f%%)%s", percent_of_run(d, ops.at[i].mean),
                   i + 1 == MIN(ops.len, OPS_OF_A_HEALTHY_RUN) ? "." : "");
    }
    if (text.len > 0)
        vec_push(&document->notes, document_keep(document, &text));
    vec_free(&text);
    vec_free(&ops);
}

static void note_rest(struct document *document, const struct diagnosis *d) {
    const struct usual_run *usual = &d->usual;
    struct buf text = {0};
    if (percent_of_run(d, usual->unexplained) >= 1 && !usual->ledger->is_table) {
        add_cost(&text, document, d, usual->unexplained);
        buf_puts(&text, usual->ledger->is_on_device
                            ? " is unexplained: the device was idle, although its next work was "
                              "queued or has no launch here. "
                            : " is unexplained, and lies in short gaps between the spans. ");
    }
    if (percent_of_run(d, minor_time(d)) >= 1) {
        add_cost(&text, document, d, minor_time(d));
        buf_puts(&text, " goes to things too small to list. ");
    }
    if (percent_of_run(d, usual->between) >= WORTH_A_WORD_PERCENT) {
        buf_puts(&text, "A further ");
        add_duration(&text, usual->between);
        buf_puts(&text, " passes between one run and the next, and is not looked at. ");
    }
    text.len -= text.len > 0;
    if (text.len > 0)
        vec_push(&document->notes, document_keep(document, &text));
    vec_free(&text);
}

static void note_doubts(struct document *document, const struct diagnosis *d) {
    const struct usual_run *usual = &d->usual;
    text_list *notes = &document->notes;
    if (d->recordings > 1)
        vec_push(notes,
                 document_printf(document, "This is %s, which of %zu recordings has the median %s.",
                                 usual->origin->path, d->recordings,
                                 d->has_job ? "communication" : "length"));
    if (origin_fact(usual->origin, SAMPLE_TIME_FACT))
        return;
    if (usual->ledger->is_table) {
        vec_push(notes, "A table of sums cannot show waits or gaps. For those, give a timeline, "
                        "such as the profiler's Chrome trace or the SQLite export of nsys.");
        return;
    }
    bool has_overhead = false, lacks_source = false;
    vec_each (finding, &d->findings) {
        has_overhead |= finding->key.kind == COST_OVERHEAD && !finding->rule->is_outside_sum;
        lacks_source |= finding->key.kind == COST_OUTSIDE_OPS && !usual->ledger->has_frames;
    }
    if (has_overhead)
        vec_push(
            notes,
            "The profiler inflates the cost of small ops, so without it the saving is smaller.");
    if (usual->origin->runs == 0)
        vec_push(notes, "No runs are marked, so this includes any start-up. --run-marker names the "
                        "span of one run, and --from skips ahead.");
    if (strcmp(usual->origin->format, "atrace") == 0 ||
        strcmp(usual->origin->format, "perfetto") == 0)
        vec_push(notes, "In a trace of a system or an app, time in no op is often a wait for the "
                        "user or the next frame. Only the 16 busiest threads are looked at.");
    if (lacks_source && strcmp(usual->origin->format, "pytorch") == 0)
        vec_push(notes, "Record with with_stack=True to see the lines of Python.");
    vec_each (fact, &usual->origin->facts)
        if (fact->kind == FACT_NOTICE && strcmp(fact->name, OUT_OF_MEMORY_FACT) != 0)
            vec_push(notes, fact->value);
}

static void present_bar(struct document *document, struct diagnosis *d) {
    struct chart chart = {CHART_STACKED, "What a run goes to",
                          "Each instant of a usual run belongs to one part."};
    struct cell cells[MOST_PARTS_DRAWN + 3] = {real_cell(d->usual.length)};
    vec_push(&chart.table.keys, (struct key_heading){"run"});
    vec_push(&chart.table.columns, (struct heading){"run", "A run", "", AS_TIME});
    double rest = d->usual.length - d->usual.unexplained;
    struct buf title = {0};
    vec_each (finding, &d->findings) {
        if (isnan(finding->cost) || finding->rule->is_outside_sum ||
            chart.table.columns.len > MOST_PARTS_DRAWN)
            continue;
        buf_printf(&title, "%td. ", finding - d->findings.at + 1);
        add_subject(&title, str_of(finding->subject));
        cells[chart.table.columns.len] = real_cell(percent_of_run(d, finding->cost));
        vec_push(&chart.table.columns,
                 (struct heading){finding->rule->name, document_keep(document, &title),
                                  finding->rule->name, AS_SHARE});
        rest -= finding->cost;
    }
    cells[chart.table.columns.len] = real_cell(percent_of_run(d, fmax(rest, 0)));
    vec_push(&chart.table.columns, (struct heading){"minor", "smaller things", "", AS_SHARE});
    cells[chart.table.columns.len] = real_cell(percent_of_run(d, d->usual.unexplained));
    vec_push(&chart.table.columns, (struct heading){"unexplained", "unexplained", "", AS_SHARE});
    document_add_row(document, &chart.table, &(struct label){str_of("A run")}, cells);
    vec_push(&document->page.charts, chart);
    vec_free(&title);
}

/* A leak has no cost, and so comes last, but only the user may cut it off. */
static size_t shown_count(const struct diagnosis *d) {
    bool ends_with_leak = d->findings.len > 0 && isnan(vec_last(&d->findings).cost);
    bool is_cut = d->settings->format->top > 0 && !ends_with_leak;
    uint32_t top = chosen_count(&d->settings->choices, OPT_TOP, is_cut ? USUAL_FINDINGS : 0);
    return top > 0 ? MIN(top, d->findings.len) : d->findings.len;
}

static void present_to_people(struct document *document, struct diagnosis *d) {
    present_opening(document, d);
    for (size_t i = 0; i < shown_count(d); i++)
        add_item(document, d, &d->findings.at[i]);
    if (shown_count(d) < d->findings.len)
        vec_push(&document->notes,
                 document_printf(document, "-n 0 shows all %zu findings.", d->findings.len));
    if (d->findings.len == 0)
        note_largest_ops(document, d);
    note_rest(document, d);
    note_doubts(document, d);
    if (d->settings->format->shows_charts)
        present_bar(document, d);
}

struct table *findings_table(struct document *document) {
    static const struct key_heading keys[] = {{"finding"}, {"subject"}};
    static const struct heading columns[] = {{"source", .quantity = AS_TEXT},
                                             {"cost", .quantity = AS_TIME},
                                             {"percent", .quantity = AS_SHARE},
                                             {"advice", .quantity = AS_TEXT},
                                             {"command", .quantity = AS_TEXT}};
    return document_table(document, "findings", keys, ARRAY_LEN(keys), columns, ARRAY_LEN(columns));
}

static struct cell unless_nan(double value) {
    return isnan(value) ? NULL_CELL : real_cell(value);
}

static void present_to_scripts(struct document *document, struct diagnosis *d) {
    struct table *table = findings_table(document);
    for (size_t i = 0; i < shown_count(d); i++) {
        const struct finding *finding = &d->findings.at[i];
        const char *source = tally_text(d->tally, finding->key.source).at;
        document_add_row(
            document, table,
            (struct label[]){{str_of(finding->rule->name)}, {str_of(finding->subject)}},
            (struct cell[]){source ? text_cell(source) : NULL_CELL, unless_nan(finding->cost),
                            unless_nan(percent_of_run(d, finding->cost)),
                            text_cell(finding_advice(d, finding)),
                            text_cell(finding_command(d, finding))});
    }
    table->rows.hidden = d->findings.len - table->rows.len;
    vec_push(&document->sections, (struct section){table, ""});
    const struct usual_run *usual = &d->usual;
    bool has_idle = usual->ledger->is_on_device && !usual->ledger->is_table;
    json_object_update_new(
        document->head,
        json_pack("{so si sf sf sf so so}", "file", tree_text(str_of(usual->origin->path)),
                  "usual_runs", (int)usual->count[RUN_IS_USUAL], "run_ns", usual->length,
                  "unexplained_ns", usual->unexplained, "minor_ns", minor_time(d), "idle_ns",
                  cell_to_json(unless_nan(has_idle ? usual->idle : NAN)), "peak_percent",
                  cell_to_json(unless_nan(diagnosis_peak_percent(d)))));
}

void present_answer(struct document *document, struct diagnosis *d) {
    (d->settings->format->for_people ? present_to_people : present_to_scripts)(document, d);
}
