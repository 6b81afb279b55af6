#include "cli/present/page/trend_chart.h"

#include <math.h>

#include "cli/present/page/run_chart.h"
#include "cli/present/sections.h"
#include "cli/present/trend_columns.h"
#include "formats/labels.h"
#include "formats/numbers.h"
#include "stats/compare/metric.h"
#include "stats/report/run_series.h"

enum { MAX_CHARTED_ROWS = 6 };

enum { VALUE, POINT, GROUP, REMARK, COLUMN_COUNT };

static const struct word stepped = {"step", "a step", TONE_BAD},
                         steady = {"steady", "", TONE_PLAIN};

/* A bar stands for `stride` points, and has their median. */
static double add_bars(struct document *document, struct chart *chart,
                       const struct history *history, size_t stride) {
    const struct trend *trend = history->trend;
    double *values = history_values(history), highest = 0;
    const struct step *next = history->steps, *end = next + history->step_count;
    for (size_t point = 0; point < trend->ends.len; point += stride) {
        double value =
            fmax(median_of_known(values + point, MIN(stride, trend->ends.len - point)), 0);
        highest = fmax(highest, value);
        bool has_step = false;
        for (; next < end && next->at < point + stride; next++)
            has_step = true;
        struct cell cells[COLUMN_COUNT] = {
            [VALUE] = real_cell(value),
            [POINT] = integer_cell((int64_t)point + 1),
            [GROUP] = text_cell(""),
            [REMARK] = word_cell(has_step ? &stepped : &steady),
        };
        struct label label = {str_of(trend->labels.at[point])};
        document_add_row(document, &chart->table, &label, cells);
    }
    free(values);
    return highest;
}

/* A line across each stretch that follows a step. */
static void add_levels(struct document *document, struct chart *chart,
                       const struct history *history, size_t stride) {
    struct buf text = {0};
    for (size_t i = 0; i < history->step_count; i++) {
        const struct step *step = &history->steps[i];
        size_t end = i + 1 < history->step_count ? step[1].at / stride : chart->table.rows.len;
        if (i == 0)
            vec_push(&chart->lines,
                     (struct chart_line){step->before, "before", 0, MAX(step->at / stride, 1)});
        add_step(&text, history->trend, step);
        vec_push(&chart->lines,
                 (struct chart_line){step->after, document_keep(document, &text), step->at / stride,
                                     MAX(end, step->at / stride + 1)});
    }
    vec_free(&text);
}

static const char *title_of(struct document *document, const struct history *history) {
    struct buf text = {0};
    buf_printf(&text, "%s: ", scope_names[history->row.scope]);
    if (history->kind == OF_ROW)
        add_group_name(&text, document, &history->trend->report, history->row.group);
    else
        buf_puts(&text, history->kind == OF_SUM ? SUM_LABEL : GAP_LABEL);
    const char *title = document_keep(document, &text);
    vec_free(&text);
    return title;
}

static void add_chart(struct document *document, const struct history *history) {
    const struct trend *trend = history->trend;
    const struct heading columns[COLUMN_COUNT] = {
        [VALUE] = metric_heading(trend->metric, (struct heading){"value", "Per run", "", AS_TIME}),
        [POINT] = {"point", "Point", "", AS_COUNT},
        [GROUP] = {"group", "Group", "", AS_TEXT},
        [REMARK] = {"remark", "Remark", "", AS_TEXT},
    };
    size_t stride = MAX((trend->ends.len + MAX_BARS - 1) / MAX_BARS, 1);
    struct chart chart = {CHART_BARS, title_of(document, history)};
    chart.caption = document_printf(document, "The %s of the best runs at each point.%s%s",
                                    metric_title(document, trend->metric),
                                    stride > 1 ? " Each bar is the median of several points." : "",
                                    history->step_count > 0 ? " A step begins at an orange bar."
                                                            : " It has no step.");
    vec_push(&chart.table.keys, (struct key_heading){"point"});
    vec_append(&chart.table.columns, columns, COLUMN_COUNT);
    add_axis(document, &chart, add_bars(document, &chart, history, stride));
    add_levels(document, &chart, history, stride);
    vec_push(&document->page.charts, chart);
}

static double size_of(const struct history *history) {
    const struct step *step = history_largest_step(history);
    return fabs(step->after - step->before);
}

static int largest_first(const void *left, const void *right) {
    const struct history *a = *(const struct history *const *)left,
                         *b = *(const struct history *const *)right;
    return size_of(a) != size_of(b) ? ORDER(size_of(b), size_of(a))
                                    : ORDER(a->row.group, b->row.group);
}

void present_trend_charts(struct document *document, const struct trend *trend) {
    document->page.has_tabs = document->page.leads_with_charts = true;
    vec_each (part, &trend->report.scopes)
        add_chart(document, trend->of_scopes[part->scope]);
    VEC(const struct history *) rows = {0};
    vec_append(&rows, trend->stepped.at, trend->stepped.len);
    vec_sort(&rows, largest_first);
    for (size_t i = 0; i < MIN(rows.len, MAX_CHARTED_ROWS); i++)
        add_chart(document, rows.at[i]);
    vec_free(&rows);
}
