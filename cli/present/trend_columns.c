#include "cli/present/trend_columns.h"

#include <math.h>

#include "base/json.h"
#include "base/utf8.h"
#include "formats/json.h"
#include "stats/compare/metric.h"
#include "stats/compare/trend.h"

enum { LINE_WIDTH = 30, MOST_STEPS_IN_WORDS = 2, LABEL_WIDTH = 24 };

/* A line rises by its whole height for no less than this share of its top, so that noise looks
 * flat. */
static const double least_range = 0.25;

static struct cell known_cell(double value) {
    return isnan(value) ? NULL_CELL : real_cell(value);
}

static struct cell kept_text(const struct history *history, struct buf *text) {
    const char *kept = arena_copy(&history->trend->arena, buf_str(text)).at;
    vec_free(text);
    return text_cell(kept);
}

static struct cell latest(const struct figures *f, MAYBE_UNUSED unsigned which) {
    return known_cell(f->history->latest);
}

/* Each character stands for the median of as many neighbouring points as it takes. */
static struct cell line(const struct figures *f, MAYBE_UNUSED unsigned which) {
    static const char *const blocks[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    size_t points = f->history->trend->ends.len, width = MIN(points, LINE_WIDTH);
    double *values = history_values(f->history), heights[LINE_WIDTH], low = INFINITY,
           high = -INFINITY;
    for (size_t i = 0; i < width; i++) {
        size_t first = i * points / width;
        heights[i] = median_of_known(values + first, (i + 1) * points / width - first);
        low = fmin(low, heights[i]);
        high = fmax(high, heights[i]);
    }
    free(values);
    double range = fmax(high - low, least_range * fabs(high));
    size_t top = ARRAY_LEN(blocks) - 1;
    struct buf text = {0};
    for (size_t i = 0; i < width; i++)
        buf_puts(&text, blocks[range > 0 ? lround((heights[i] - low) / range * (double)top) : 0]);
    return kept_text(f->history, &text);
}

enum step_part { AT, LABEL, BEFORE, AFTER, CHANGE, CHANGE_PERCENT };

static struct cell part_of_step(const struct trend *trend, const struct step *step,
                                enum step_part part) {
    switch (part) {
    case AT: return integer_cell((int64_t)step->at + 1);
    case LABEL: return text_cell(trend->labels.at[step->at]);
    case BEFORE: return real_cell(step->before);
    case AFTER: return real_cell(step->after);
    case CHANGE: return real_cell(step->after - step->before);
    case CHANGE_PERCENT: break;
    }
    return step->before > 0 ? real_cell((step->after / step->before - 1) * 100) : NULL_CELL;
}

static struct cell of_largest(const struct figures *f, unsigned part) {
    const struct step *step = history_largest_step(f->history);
    return step ? part_of_step(f->history->trend, step, part) : NULL_CELL;
}

void add_step(struct buf *text, const struct trend *trend, const struct step *step) {
    struct cell percent = part_of_step(trend, step, CHANGE_PERCENT);
    if (percent.type == CELL_NULL)
        buf_puts(text, "new at ");
    else
        buf_printf(text, "%+.0f%% at ", percent.real);
    struct buf label = {0};
    utf8_add_printable(&label, str_of(trend->labels.at[step->at]));
    utf8_add_fitted(text, buf_str(&label), LABEL_WIDTH);
    vec_free(&label);
}

/* The latest ones. */
static struct cell steps_in_words(const struct figures *f, MAYBE_UNUSED unsigned which) {
    const struct history *history = f->history;
    if (history->step_count == 0)
        return NULL_CELL;
    size_t first = history->step_count - MIN(history->step_count, MOST_STEPS_IN_WORDS);
    struct buf text = {0};
    if (first > 0)
        buf_printf(&text, "%zu earlier", first);
    for (size_t i = first; i < history->step_count; i++) {
        buf_puts(&text, i > 0 ? ", " : "");
        add_step(&text, history->trend, &history->steps[i]);
    }
    return kept_text(history, &text);
}

static json_t *values_to_json(const void *subject) {
    const struct history *history = subject;
    double *values = history_values(history);
    json_t *list = json_array();
    for (size_t point = 0; point < history->trend->ends.len; point++)
        json_array_append_new(list, cell_to_json(known_cell(values[point])));
    free(values);
    return list;
}

/* A step has a field for each column that is about a row's largest one. */
static json_t *steps_to_json(const void *subject) {
    const struct history *history = subject;
    json_t *list = json_array();
    for (size_t i = 0; i < history->step_count; i++) {
        json_t *object = json_object();
        for (const struct column *column = trend_columns.all; column->get; column++) {
            struct heading heading = metric_heading(history->trend->metric, column->heading);
            if (column->get == of_largest)
                set_cell_field(object, &heading,
                               part_of_step(history->trend, &history->steps[i], column->which));
        }
        json_array_append_new(list, object);
    }
    return list;
}

enum list_kind { VALUES, STEPS };

static struct cell list(const struct figures *f, unsigned kind) {
    struct json_maker *maker = arena_alloc(&f->history->trend->arena, sizeof *maker);
    *maker = (struct json_maker){kind == VALUES ? values_to_json : steps_to_json, f->history};
    return (struct cell){CELL_JSON, .maker = maker};
}

/* clang-format off */
static const struct column columns[] = {
    {{"latest", "Latest", "the time per run at the last point", AS_TIME}, latest},
    {{"line", "Line", "its course through all points", AS_TEXT, .gives_way = 5}, line, .showing = SHOW_TO_PEOPLE},
    {{"changes", "Steps", "where it changed and stayed so", AS_TEXT}, steps_in_words, .showing = SHOW_TO_PEOPLE},
    {{"at", "At", "of its largest step: the first changed point", AS_COUNT}, of_largest, AT, SHOW_TO_SCRIPTS},
    {{"label", "Label", "the name of that point", AS_TEXT}, of_largest, LABEL, SHOW_TO_SCRIPTS},
    {{"before", "Before", "the time before that step", AS_TIME}, of_largest, BEFORE, SHOW_TO_SCRIPTS},
    {{"after", "After", "the time after it", AS_TIME}, of_largest, AFTER, SHOW_TO_SCRIPTS},
    {{"change", "Change", "after - before", AS_TIME_CHANGE}, of_largest, CHANGE, SHOW_TO_SCRIPTS},
    {{"change_percent", "Change%", "change / before", AS_PERCENT_CHANGE}, of_largest, CHANGE_PERCENT, SHOW_TO_SCRIPTS},
    {{"steps", "All steps", "in JSON: all its steps", AS_COUNT}, list, STEPS, SHOW_IN_JSON},
    {{"values", "Values", "in JSON: its time at each point", AS_TIME}, list, VALUES, SHOW_IN_JSON},
    {{0}},
};
/* clang-format on */

const struct column_set trend_columns = {columns, .default_sort = "change"};
