/* The table for a terminal: numbers aligned on the left, names last, where they have room. */
#include "base/utf8.h"
#include "formats/captions.h"
#include "formats/numbers.h"
#include "formats/terminal.h"

enum { GAP = 2, INDENT = 2, GOOD_NAME_WIDTH = 36, LEAST_NAME_WIDTH = 12 };

struct layout {
    struct buf *out;
    const struct report *report;
    const struct table *table;
    const struct style *style;
    enum scale unit;
    size_t *widths; /* 0 for a column that is left out */
    size_t longest_name, name_room;
    struct buf text, name;
};

static struct str cell_text(struct layout *l, const struct cell *cells, size_t i, size_t level) {
    const struct column *column = l->report->columns.at[i];
    l->text.len = 0;
    if (!cells)
        caption_column(&l->text, column, l->unit);
    else if (level == 0 || strcmp(column->name, "cum_percent") != 0)
        add_cell(&l->text, cells[i], column->quantity, l->unit);
    return buf_str(&l->text);
}

static struct str row_name(struct layout *l, const struct row *row, size_t level) {
    l->name.len = 0;
    report_add_label(&l->name, l->report, row->keys, level, level + 1);
    return buf_str(&l->name);
}

static void measure_cells(struct layout *l, const struct cell *cells, size_t level) {
    for (size_t i = 0; i < l->report->columns.len; i++) {
        size_t width = cell_text(l, cells, i, level).len;
        l->widths[i] = MAX(l->widths[i], width);
    }
}

static void measure_rows(struct layout *l, const struct row_list *rows, size_t level) {
    vec_each (row, rows) {
        measure_cells(l, row->cells, level);
        size_t width = level * INDENT + utf8_width(row_name(l, row, level));
        l->longest_name = MAX(l->longest_name, width);
        measure_rows(l, &row->children, level + 1);
    }
}

static size_t numbers_width(const struct layout *l) {
    size_t sum = 0;
    for (size_t i = 0; i < l->report->columns.len; i++)
        sum += l->widths[i] > 0 ? l->widths[i] + GAP : 0;
    return sum;
}

/* On a narrow terminal, the default columns that say least give way to the names. */
static void fit_to_terminal(struct layout *l) {
    static const char *const expendable[][3] = {
        {"min"}, {"cum_percent"}, {"base_count", "new_count"}, {"p"}};
    size_t wanted = MIN(l->longest_name, GOOD_NAME_WIDTH);
    for (size_t e = 0; e < ARRAY_LEN(expendable) && numbers_width(l) + wanted > l->style->width;
         e++)
        for (size_t i = 0; i < l->report->columns.len; i++) {
            const struct column *column = l->report->columns.at[i];
            if (str_among(str_of(column->name), expendable[e]) &&
                !column_is_chosen(l->report, column))
                l->widths[i] = 0;
        }
    l->name_room = l->style->width - MIN(numbers_width(l), l->style->width);
}

static const char *ink_of(const struct report *report, const struct cell *cells) {
    for (size_t i = 0; i < report->columns.len; i++) {
        if (report->columns.at[i]->quantity != AS_VERDICT)
            continue;
        const char *verdict = cells[i].text;
        if (verdict == change_names[CHANGE_SAME])
            return INK_DIM;
        bool worse =
            verdict == change_names[CHANGE_SLOWER] || verdict == change_names[CHANGE_ADDED];
        return worse ? INK_BAD : INK_GOOD;
    }
    return INK_NONE;
}

/* `indent` of the `room` is already used. */
static void add_fitted(struct buf *line, struct str name, size_t room, size_t indent) {
    struct buf escaped = {0};
    utf8_add_printable(&escaped, name);
    utf8_add_fitted(line, buf_str(&escaped), MAX(room, indent + LEAST_NAME_WIDTH) - indent);
    vec_free(&escaped);
}

/* `cells` is NULL for the titles. */
static void add_line(struct layout *l, const struct cell *cells, size_t level, struct str name,
                     const char *ink) {
    struct buf line = {0};
    for (size_t i = 0; i < l->report->columns.len; i++) {
        if (l->widths[i] == 0)
            continue;
        struct str text = cell_text(l, cells, i, level);
        buf_repeat(&line, ' ', l->widths[i] - text.len);
        buf_add(&line, text);
        buf_repeat(&line, ' ', GAP);
    }
    buf_repeat(&line, ' ', level * INDENT);
    add_fitted(&line, name, l->name_room, level * INDENT);
    paint_line(l->out, &line, ink, l->style);
    vec_free(&line);
}

static void add_rows(struct layout *l, const struct row_list *rows, size_t level) {
    vec_each (row, rows) {
        const char *ink = ink_of(l->report, row->cells);
        if (!ink && level == 0 && row->children.len > 0)
            ink = INK_BOLD;
        add_line(l, row->cells, level, row_name(l, row, level), ink);
        /* A lone row without the next key would only repeat this one. */
        const struct row_list *below = &row->children;
        if (below->len != 1 || below->hidden > 0 || below->at->keys[level + 1] != 0 ||
            below->at->children.len > 0)
            add_rows(l, below, level + 1);
    }
    if (rows->hidden > 0) {
        l->text.len = l->name.len = 0;
        caption_hidden(&l->name, l->report, rows);
        size_t indent = numbers_width(l) + level * INDENT, width = l->style->width;
        buf_repeat(&l->text, ' ', width > l->name.len ? MIN(indent, width - l->name.len) : indent);
        buf_add(&l->text, buf_str(&l->name));
        paint_line(l->out, &l->text, INK_DIM, l->style);
    }
}

static void add_table(struct buf *out, const struct report *report, const struct table *table,
                      const struct style *style) {
    struct layout l = {out,
                       report,
                       table,
                       style,
                       table_unit(report, table, style),
                       mem_alloc(report->columns.len, sizeof *l.widths),
                       .name_room = SIZE_MAX};
    measure_cells(&l, NULL, 0);
    measure_cells(&l, table->cells, 0);
    measure_rows(&l, &table->rows, 0);
    for (size_t i = 0; i < report->columns.len; i++)
        if (column_is_idle(report, table, i))
            l.widths[i] = 0;
    if (style->width > 0)
        fit_to_terminal(&l);

    l.name.len = 0;
    caption_table(&l.name, report, table);
    paint_line(out, &l.name, INK_NONE, style);
    buf_putc(out, '\n');
    caption_keys(&l.name, report);
    add_line(&l, NULL, 0, buf_str(&l.name), INK_BOLD);
    if (table->cells)
        add_line(&l, table->cells, 0, str_of("(all)"), ink_of(report, table->cells));
    add_rows(&l, &table->rows, 0);
    free(l.widths);
    vec_free(&l.text);
    vec_free(&l.name);
}

void write_gate(struct buf *out, const struct report *report, const struct style *style) {
    struct buf line = {0};
    caption_gate(&line, report);
    paint_line(out, &line, report->gate_failures.len > 0 ? INK_BAD : INK_GOOD, style);
    vec_each (failure, &report->gate_failures) {
        buf_repeat(&line, ' ', INDENT);
        add_fitted(&line, str_of(*failure), style->width > 0 ? style->width : SIZE_MAX, INDENT);
        paint_line(out, &line, INK_NONE, style);
    }
    vec_free(&line);
}

void write_text(struct buf *out, const struct report *report, const struct style *style) {
    struct buf line = {0}, below = {0};
    for (size_t i = 0; caption_heading(&line, report, i); i++)
        paint_line(out, &line, INK_BOLD, style);
    vec_each (table, &report->tables) {
        if (table > report->tables.at)
            buf_putc(out, '\n');
        add_table(out, report, table, style);
    }
    for (size_t i = 0; caption_note(&line, report, style, i); i++)
        paint_line(&below, &line, INK_DIM, style);
    write_gate(&below, report, style);
    if (below.len > 0)
        buf_putc(out, '\n');
    buf_add(out, buf_str(&below));
    vec_free(&line);
    vec_free(&below);
}
