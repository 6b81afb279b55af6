#include "cli/present/page/level_chart.h"

#include <math.h>

#include "cli/present/page/run_chart.h"
#include "formats/numbers.h"

enum { LEVEL, TIME, RUN, REMARK, COLUMN_COUNT };

static const struct word at_peak = {"peak", "the peak", TONE_BAD},
                         in_run = {"usual", "", TONE_PLAIN}, outside = {"outside", "", TONE_MUTED};

void present_level_chart(struct document *document, const struct level *level, const char *title) {
    static const struct heading columns[COLUMN_COUNT] = {
        [LEVEL] = {"level", "Level", "", AS_BYTES},
        [TIME] = {"time", "ms", "", AS_COUNT},
        [RUN] = {"run", "Run", "", AS_TEXT},
        [REMARK] = {"remark", "Remark", "", AS_TEXT},
    };
    struct chart chart = {CHART_BARS, title,
                          "The highest level in each slice of time. The peak is orange, and time "
                          "outside the runs is grey."};
    vec_push(&chart.table.keys, (struct key_heading){"time"});
    vec_append(&chart.table.columns, columns, COLUMN_COUNT);
    bool has_runs = false;
    vec_each (point, &level->curve)
        has_runs |= point->run != 0;
    int64_t highest = 0;
    struct buf text = {0};
    vec_each (point, &level->curve) {
        double milliseconds = (double)MAX(point->time, 0) / 1e6;
        const struct word *usual = point->run != 0 || !has_runs ? &in_run : &outside;
        struct cell cells[COLUMN_COUNT] = {
            [LEVEL] = integer_cell(MAX(point->level, 0)),
            [TIME] = real_cell(milliseconds < 10 ? milliseconds : round(milliseconds)),
            [RUN] =
                text_cell(point->run != 0 ? document_printf(document, "run %u", point->run) : ""),
            [REMARK] = word_cell(point->has_peak ? &at_peak : usual),
        };
        buf_puts(&text, "After ");
        add_duration(&text, milliseconds * 1e6);
        document_add_row(document, &chart.table,
                         &(struct label){str_of(document_keep(document, &text))}, cells);
        highest = MAX(highest, point->level);
    }
    add_axis(document, &chart, (double)highest);
    vec_push(&document->page.charts, chart);
    vec_free(&text);
}
