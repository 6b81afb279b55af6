#include "formats/text_grid.h"

#include "base/utf8.h"
#include "formats/labels.h"
#include "formats/numbers.h"
#include "formats/short_names.h"
#include "formats/terminal.h"

enum { GAP = 2, INDENT = 2, LEAST_NAME_WIDTH = 40, WIDEST_REMARK = 16, LAST_TO_GIVE_WAY = 9 };

struct grid {
    struct buf *out;
    const struct table *table;
    const struct style *style;
    enum scale unit;
    size_t *widths;     /* 0 for a column that is left out */
    size_t *key_widths; /* 0 for a key that does not stand apart */
    size_t longest_name, name_room;
    struct buf cell, name, line; /* scratch */
};

/* `cells` is NULL for the titles. */
static struct str spell_cell(struct grid *g, const struct cell *cells, size_t i, size_t level) {
    const struct heading *column = &g->table->columns.at[i];
    g->cell.len = 0;
    if (!cells)
        add_column_title(&g->cell, column, g->unit);
    else if (cells[i].type == CELL_TEXT)
        utf8_add_printable(&g->cell, str_of(cells[i].text));
    else if (level == 0 || !column->is_running)
        add_cell(&g->cell, cells[i], column->quantity, g->unit);
    return buf_str(&g->cell);
}

/* `labels` is NULL for the titles. */
static struct str spell_key(struct grid *g, const struct label *labels, size_t i) {
    struct buf raw = {0};
    if (labels) {
        bool has_room = str_of(labels[i].remark).len <= WIDEST_REMARK;
        add_label(&raw, &(struct label){labels[i].value, has_room ? labels[i].remark : NULL});
    } else {
        add_key_title(&raw, &g->table->keys.at[i]);
    }
    g->cell.len = 0;
    utf8_add_printable(&g->cell, buf_str(&raw));
    vec_free(&raw);
    return buf_str(&g->cell);
}

static void measure_keys(struct grid *g, const struct label *labels) {
    for (size_t i = 0; i < g->table->keys.len; i++) {
        if (!g->table->keys.at[i].stands_apart || g->table->keys.at[i].is_hidden)
            continue;
        size_t width = utf8_width(spell_key(g, labels, i));
        g->key_widths[i] = MAX(g->key_widths[i], width);
    }
}

static struct str spell_name(struct grid *g, const struct row *row, size_t level) {
    g->name.len = 0;
    add_row_name_in_grid(&g->name, g->table, row, level);
    return buf_str(&g->name);
}

static void measure_cells(struct grid *g, const struct cell *cells, size_t level) {
    for (size_t i = 0; i < g->table->columns.len; i++) {
        size_t width = utf8_width(spell_cell(g, cells, i, level));
        g->widths[i] = MAX(g->widths[i], width);
    }
}

static void measure_rows(struct grid *g, const struct row_list *rows, size_t level) {
    vec_each (row, rows) {
        measure_cells(g, row->cells, level);
        measure_keys(g, row->labels);
        size_t width = level * INDENT + utf8_width(spell_name(g, row, level));
        g->longest_name = MAX(g->longest_name, width);
        measure_rows(g, &row->children, level + 1);
    }
}

static size_t numbers_width(const struct grid *g) {
    size_t sum = 0;
    for (size_t i = 0; i < g->table->columns.len; i++)
        sum += g->widths[i] > 0 ? g->widths[i] + GAP : 0;
    for (size_t i = 0; i < g->table->keys.len; i++)
        sum += g->key_widths[i] > 0 ? g->key_widths[i] + GAP : 0;
    return sum;
}

/* On a narrow terminal, the columns that say least give way to the names. */
static void fit_to_terminal(struct grid *g) {
    size_t width = g->style->width;
    for (unsigned turn = 1; turn <= LAST_TO_GIVE_WAY; turn++) {
        if (numbers_width(g) + MIN(g->longest_name, LEAST_NAME_WIDTH) <= width)
            break;
        for (size_t i = 0; i < g->table->columns.len; i++)
            if (g->table->columns.at[i].gives_way == turn)
                g->widths[i] = 0;
        for (size_t i = 0; i < g->table->keys.len; i++)
            if (g->table->keys.at[i].gives_way == turn)
                g->key_widths[i] = 0;
    }
    g->name_room = width - MIN(numbers_width(g), width);
}

static void add_line(struct grid *g, struct row row, size_t level, struct str name,
                     enum tone tone) {
    g->line.len = 0;
    for (size_t i = 0; i < g->table->columns.len; i++) {
        if (g->widths[i] == 0)
            continue;
        struct str text = spell_cell(g, row.cells, i, level);
        buf_repeat(&g->line, ' ', g->widths[i] - utf8_width(text));
        buf_add(&g->line, text);
        buf_repeat(&g->line, ' ', GAP);
    }
    for (size_t i = 0; i < g->table->keys.len; i++) {
        if (g->key_widths[i] == 0)
            continue;
        struct str text = spell_key(g, row.labels, i);
        buf_add(&g->line, text);
        buf_repeat(&g->line, ' ', g->key_widths[i] - utf8_width(text) + GAP);
    }
    buf_repeat(&g->line, ' ', level * INDENT);
    buf_add(&g->line, name);
    paint_line(g->out, buf_str(&g->line), tone, g->style);
}

static void add_hidden_line(struct grid *g, const struct row_list *rows, size_t level) {
    g->line.len = g->name.len = 0;
    add_hidden_rows(&g->name, rows);
    size_t indent = numbers_width(g) + level * INDENT;
    if (g->style->width > g->name.len)
        indent = MIN(indent, g->style->width - g->name.len);
    buf_repeat(&g->line, ' ', indent);
    buf_add(&g->line, buf_str(&g->name));
    paint_line(g->out, buf_str(&g->line), TONE_MUTED, g->style);
}

static name_list names_of(struct grid *g, const struct row_list *rows, size_t level) {
    name_list names = {0};
    vec_each (row, rows)
        names_add(&names, spell_name(g, row, level));
    if (g->style->width > 0)
        names_shorten(&names, g->name_room - MIN(level * INDENT, g->name_room));
    return names;
}

static void add_rows(struct grid *g, const struct row_list *rows, size_t level) {
    name_list names = names_of(g, rows, level);
    for (size_t i = 0; i < names.len; i++) {
        const struct row *row = &rows->at[i];
        enum tone tone = row_tone(g->table, row->cells);
        if (tone == TONE_PLAIN && level == 0 && row->children.len > 0)
            tone = TONE_STRONG;
        add_line(g, *row, level, buf_str(&names.at[i]), tone);
        if (!children_only_repeat(g->table, row, level))
            add_rows(g, &row->children, level + 1);
    }
    if (rows->hidden > 0)
        add_hidden_line(g, rows, level);
    names_free(&names);
}

void add_grid(struct buf *out, const struct table *table, const struct style *style) {
    struct grid g = {out, table, style, table_unit(table, style), .name_room = SIZE_MAX};
    g.widths = mem_alloc(table->columns.len, sizeof *g.widths);
    g.key_widths = mem_alloc(table->keys.len, sizeof *g.key_widths);
    measure_keys(&g, NULL);
    measure_cells(&g, NULL, 0);
    measure_cells(&g, table->sum, 0);
    measure_rows(&g, &table->rows, 0);
    for (size_t i = 0; i < table->columns.len; i++)
        if (table->columns.at[i].is_hidden)
            g.widths[i] = 0;
    if (style->width > 0)
        fit_to_terminal(&g);

    g.name.len = 0;
    add_keys_title_in_grid(&g.name, table);
    add_line(&g, (struct row){0}, 0, buf_str(&g.name), TONE_STRONG);
    if (table->sum)
        add_line(&g, (struct row){.cells = table->sum}, 0, str_of(SUM_LABEL),
                 row_tone(table, table->sum));
    add_rows(&g, &table->rows, 0);
    free(g.widths);
    free(g.key_widths);
    vec_free(&g.cell);
    vec_free(&g.name);
    vec_free(&g.line);
}
