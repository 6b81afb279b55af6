#include "cli/present/page/run_chart.h"

#include <math.h>

#include "formats/numbers.h"
#include "stats/report/run_series.h"

enum { MAX_TICKS = 4 };

enum { TIME, RUN, FILE_NAME, REMARK, COLUMN_COUNT };

static const struct word outlier = {"outlier", "over twice the median", TONE_BAD},
                         of_base = {"base", "", TONE_MUTED}, usual = {"usual", "", TONE_PLAIN};

/* A report has only the new side. */
struct charted_runs {
    struct run_series sides[SIDE_COUNT];
    bool is_diff;
    const char *title, *measure;
};

static struct charted_runs by_clock(const origin_list *origins, const struct diff *diff) {
    size_t base = diff ? diff->base_origins : 0;
    bool are_alike = !diff || origins_know(origins->at, origins->len, BY_WINDOW);
    enum run_clock clock = are_alike ? BY_WINDOW : BY_MARKER;
    return (struct charted_runs){
        {run_series_by_clock(origins->at, base, clock),
         run_series_by_clock(origins->at + base, origins->len - base, clock)},
        diff != NULL,
        "Time per run",
        "How long each run took by the clock, whichever spans are selected.",
    };
}

/* For sides that do not know their wall times, what was compared is the next best thing. */
static struct charted_runs by_samples(struct document *document, const struct diff *diff,
                                      struct scope_report *part) {
    const origin_list *origins = &diff->tally.origins;
    size_t base = diff->base_origins;
    int64_t *samples = mem_alloc(diff->tally.runs, sizeof *samples);
    const sample_list *all = sums_samples(&part->sums);
    vec_each (sample, all)
        if (sample->measure == MEASURE_SELF)
            samples[sample->run] = sample->value;
    struct charted_runs runs = {
        {run_series_of_samples(origins->at, base, samples),
         run_series_of_samples(origins->at + base, origins->len - base,
                               samples + diff->runs[SIDE_BASE])},
        true,
        document_printf(document, "Self time per run: %s", scope_names[part->scope]),
        "The selected spans of all threads, added up, as an input does not tell its wall times.",
    };
    free(samples);
    return runs;
}

/* Older saved reports and a user's tables have runs, but do not tell their wall times. */
static struct charted_runs by_host_time(const origin_list *origins) {
    return (struct charted_runs){
        {[SIDE_NEW] = run_series_by_clock(origins->at, origins->len, BY_HOST_TIME)},
        .title = "Self time per run: host",
        "All spans of all threads, added up, as an input does not tell its wall times.",
    };
}

static void state_time(struct document *document, const char *lead,
                       const struct run_series *series) {
    struct buf text = {0};
    buf_puts(&text, lead);
    add_duration(&text, series->median);
    if (series->count > 1) {
        buf_printf(&text, " (the median of %zu, from ", series->count);
        add_duration(&text, (double)series->shortest);
        buf_puts(&text, " to ");
        add_duration(&text, (double)series->longest);
        buf_putc(&text, ')');
    }
    buf_putc(&text, '.');
    vec_each (run, &series->runs)
        if (run->time == series->longest && run_is_outlier(series, run)) {
            buf_printf(&text, " The longest was run %u of %s.", run->run, run->origin->path);
            break;
        }
    statement_add(&document->page.highlights, document_keep(document, &text));
    vec_free(&text);
}

struct axis_unit {
    double size;
    const char *name;
};

static struct axis_unit unit_for(enum quantity quantity, double highest) {
    static const struct axis_unit times[] = {{1, "ns"}, {1e3, "us"}, {1e6, "ms"}, {1e9, "s"}, {0}},
                                  sizes[] = {{1, "B"},
                                             {0x1p10, "KiB"},
                                             {0x1p20, "MiB"},
                                             {0x1p30, "GiB"},
                                             {0}},
                                  plain[] = {{1, ""}, {0}};
    const struct axis_unit *unit = quantity == AS_TIME    ? times
                                   : quantity == AS_BYTES ? sizes
                                                          : plain;
    while (unit[1].name && highest >= unit[1].size)
        unit++;
    return *unit;
}

void add_axis(struct document *document, struct chart *chart, double highest) {
    struct axis_unit unit =
        unit_for(document_quantity(document, chart->table.columns.at->quantity), highest);
    double least_step = fmax(highest / MAX_TICKS, 1) / unit.size,
           power = pow(10, floor(log10(least_step)));
    double leading = least_step / power;
    double step = power * (leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10);
    for (int tick = 0; tick <= 1 || (tick - 1) * step * unit.size < highest; tick++)
        vec_push(&chart->lines,
                 (struct chart_line){tick * step * unit.size,
                                     document_printf(document, "%g %s", tick * step, unit.name)});
}

static void add_bars(struct document *document, struct chart *chart,
                     const struct charted_runs *runs, enum side side) {
    const struct run_series *series = &runs->sides[side];
    const char *prefix = !runs->is_diff ? "" : side == SIDE_BASE ? "base: " : "new: ";
    const struct word *ordinary = side == SIDE_BASE ? &of_base : &usual;
    size_t first = chart->table.rows.len;
    vec_each (run, &series->runs) {
        const char *file = document_printf(document, "%s%s", prefix, run->origin->path);
        struct label label = {str_of(document_printf(document, "%s, run %u", file, run->run))};
        struct cell cells[COLUMN_COUNT] = {
            [TIME] = integer_cell(run->time),
            [RUN] = integer_cell(run->run),
            [FILE_NAME] = text_cell(file),
            [REMARK] = word_cell(run_is_outlier(series, run) ? &outlier : ordinary),
        };
        document_add_row(document, &chart->table, &label, cells);
    }
    if (series->count == 0)
        return;
    struct buf text = {0};
    buf_printf(&text, "%smedian ", prefix);
    document_add_time(document, &text, series->median);
    vec_push(&chart->lines, (struct chart_line){series->median, document_keep(document, &text),
                                                first, chart->table.rows.len});
    vec_free(&text);
}

static void add_chart(struct document *document, struct charted_runs *runs) {
    static const struct heading columns[COLUMN_COUNT] = {
        [TIME] = {"time", "Time", "", AS_TIME},
        [RUN] = {"run", "Run", "", AS_COUNT},
        [FILE_NAME] = {"file", "File", "", AS_TEXT},
        [REMARK] = {"remark", "Remark", "", AS_TEXT},
    };
    size_t count = runs->sides[SIDE_BASE].count + runs->sides[SIDE_NEW].count;
    if (count < 2)
        return;
    size_t step = (count + MAX_BARS - 1) / MAX_BARS;
    struct buf caption = {0};
    buf_puts(&caption, runs->measure);
    if (step > 1)
        buf_printf(&caption, " Each bar is the longest of %zu runs, but the median is that of all.",
                   step);
    buf_puts(&caption, " The median is dashed, and orange is over twice that.");
    struct chart chart = {CHART_BARS, runs->title, document_keep(document, &caption)};
    vec_push(&chart.table.keys, (struct key_heading){"run"});
    vec_append(&chart.table.columns, columns, COLUMN_COUNT);
    add_axis(document, &chart,
             (double)MAX(runs->sides[SIDE_BASE].longest, runs->sides[SIDE_NEW].longest));
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        run_series_thin(&runs->sides[side], step);
        add_bars(document, &chart, runs, side);
    }
    vec_push(&document->page.charts, chart);
    vec_free(&caption);
}

void present_runs(struct document *document, const struct report *report, const struct diff *diff) {
    const origin_list *origins = &report->tally->origins;
    struct charted_runs runs = {0};
    bool has_clock = origins_know(origins->at, origins->len, BY_MARKER);
    bool goes_by_host =
        !diff && !has_clock && origins_know(origins->at, origins->len, BY_HOST_TIME);
    if (goes_by_host)
        runs = by_host_time(origins);
    else if (!diff || has_clock)
        runs = by_clock(origins, diff);
    else if (report->scopes.len > 0)
        runs = by_samples(document, diff, report->scopes.at);
    bool has_times = !goes_by_host || runs.sides[SIDE_NEW].sum > 0; /* rows may not be by run */
    if (!diff && has_times && runs.sides[SIDE_NEW].count > 0)       /* a diff has it in a heading */
        state_time(document, goes_by_host ? "The spans of a run add up to " : "A run took ",
                   &runs.sides[SIDE_NEW]);
    if (has_times)
        add_chart(document, &runs);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        run_series_free(&runs.sides[side]);
}
