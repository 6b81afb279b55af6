/* A table is written a column at a time, straight into the output: a tree of a million rows would
 * take several times the memory of the report. page/flat_table.js reads it. */
#include "formats/page_json.h"

#include <inttypes.h>

#include "formats/labels.h"
#include "formats/name_order.h"
#include "formats/numbers.h"
#include "formats/page_values.h"
#include "formats/short_names.h"

const char *tone_class(enum tone tone) {
    switch (tone) {
    case TONE_STRONG: return "strong";
    case TONE_MUTED: return "muted";
    case TONE_GOOD: return "good";
    case TONE_BAD: return "bad";
    case TONE_PLAIN: break;
    }
    return "";
}

/* Tables */

/* A line of a table, with all its rows open. */
struct line {
    const struct row_list *list; /* NULL for the sum */
    uint32_t index;              /* past the list's end for the note on its hidden rows */
    uint32_t depth;
};

struct flat_table {
    struct buf *out;
    const struct table *table;
    enum scale unit;
    bool is_chart; /* its figures are seen one at a time, so each has the unit that suits it */
    const struct document *document; /* to spill to; NULL for a chart, which is short */
    bool has_key_columns;
    VEC(struct line) lines;
};

/* NULL for the sum and for a note. */
static const struct row *row_of(const struct line *line) {
    return line->list && line->index < line->list->len ? &line->list->at[line->index] : NULL;
}

/* NULL for a note. */
static const struct cell *cells_of(const struct flat_table *flat, const struct line *line) {
    if (!line->list)
        return flat->table->sum;
    return row_of(line) ? row_of(line)->cells : NULL;
}

static void list_lines(struct flat_table *flat) {
    if (flat->table->sum)
        vec_push(&flat->lines, (struct line){0});
    VEC(struct line) waiting = {0};
    vec_push(&waiting, (struct line){&flat->table->rows});
    while (waiting.len > 0) {
        struct line line = waiting.at[--waiting.len];
        const struct row *row = row_of(&line);
        if (row || line.list->hidden > 0)
            vec_push(&flat->lines, line);
        if (!row)
            continue;
        vec_push(&waiting, (struct line){line.list, line.index + 1, line.depth});
        if (!children_only_repeat(flat->table, row, line.depth))
            vec_push(&waiting, (struct line){&row->children, 0, line.depth + 1});
    }
    vec_free(&waiting);
}

/* Keys that stand apart get columns, unless the first does: a row's name is its first column. */
static bool has_key_columns(const struct table *table) {
    vec_each (key, &table->keys)
        if (!key->is_hidden)
            return !key->stands_apart;
    return false;
}

/* The line's label for `key`, or its name if that is NULL. */
static void spell_label(struct buf *text, const struct flat_table *flat, const struct line *line,
                        const struct key_heading *key) {
    const struct table *table = flat->table;
    const struct row *row = row_of(line);
    if (key) {
        if (row)
            add_label(text, &row->labels[key - table->keys.at]);
    } else if (row) {
        (flat->has_key_columns ? add_row_name_in_grid : add_row_name)(text, table, row,
                                                                      line->depth);
    } else if (line->list) {
        add_hidden_rows(text, line->list);
    } else {
        buf_puts(text, SUM_LABEL);
    }
}

/* With their ranks, as a browser takes too long to sort many long names. */
static void put_labels(const struct flat_table *flat, const struct key_heading *key) {
    struct texts texts = begin_texts(flat->out, key ? "texts" : "names");
    struct name_order order = {0};
    vec_each (line, &flat->lines) {
        spell_label(&texts.next, flat, line, key);
        name_order_add(&order, buf_str(&texts.next));
        put_next_text(&texts);
    }
    end_texts(&texts);
    uint32_t *ranks = name_order_finish(&order);
    buf_puts(flat->out, "\"ranks\":[");
    for (size_t i = 0; i < flat->lines.len; i++)
        buf_printf(flat->out, "%" PRIu32 ",", ranks[i]);
    close_with(flat->out, ']');
    free(ranks);
}

/* By line, for the names that are too long to be shown whole. */
static void put_short_names(const struct flat_table *flat) {
    enum { LONGEST_NAME = 68 }; /* one line of a wide window */
    name_list names = {0};
    VEC(size_t) lines = {0};
    struct buf name = {0};
    for (size_t i = 0; !flat->is_chart && !flat->table->is_list && i < flat->lines.len; i++) {
        name.len = 0;
        spell_label(&name, flat, &flat->lines.at[i], NULL);
        if (name.len <= LONGEST_NAME)
            continue;
        names_add(&names, buf_str(&name));
        vec_push(&lines, i);
    }
    names_shorten(&names, LONGEST_NAME);
    buf_puts(flat->out, "\"shortNames\":{");
    for (size_t i = 0; i < lines.len; i++) {
        name.len = 0;
        buf_printf(&name, "%zu", lines.at[i]);
        put_text_field(flat->out, buf_cstr(&name), buf_cstr(&names.at[i]));
    }
    close_with(flat->out, '}');
    names_free(&names);
    vec_free(&lines);
    vec_free(&name);
}

static void put_key_column(const struct flat_table *flat, const struct key_heading *key) {
    struct buf title = {0};
    add_key_title(&title, key);
    buf_putc(flat->out, '{');
    put_text_field(flat->out, "title", buf_cstr(&title));
    put_text_field(flat->out, "help", NULL);
    put_labels(flat, key);
    close_with(flat->out, '}');
    vec_free(&title);
}

static void put_depths_and_tones(const struct flat_table *flat) {
    buf_puts(flat->out, "\"depths\":[");
    vec_each (line, &flat->lines)
        buf_printf(flat->out, "%" PRIu32 ",", line->depth);
    close_with(flat->out, ']');

    struct texts tones = begin_texts(flat->out, "tones");
    vec_each (line, &flat->lines) {
        const struct cell *cells = cells_of(flat, line);
        buf_puts(&tones.next, cells ? tone_class(row_tone(flat->table, cells)) : "note");
        put_next_text(&tones);
    }
    end_texts(&tones);
}

/* NULL where the column stays empty. */
static const struct cell *cell_at(const struct flat_table *flat, const struct line *line,
                                  size_t column) {
    const struct cell *cells = cells_of(flat, line);
    bool is_meaningless = line->depth > 0 && flat->table->columns.at[column].is_running;
    return cells && !is_meaningless ? &cells[column] : NULL;
}

static void spell_cell(struct buf *text, const struct flat_table *flat, struct cell cell,
                       enum quantity quantity) {
    if (flat->is_chart && quantity == AS_TIME && cell.type != CELL_NULL)
        add_duration(text, cell_number(cell));
    else
        add_cell(text, cell, quantity, flat->unit);
}

/* The texts are those of the terminal. The values only sort the rows and size their bars. */
static void put_cells(const struct flat_table *flat, size_t column) {
    enum quantity quantity = flat->table->columns.at[column].quantity;
    struct texts texts = begin_texts(flat->out, "texts");
    vec_each (line, &flat->lines) {
        const struct cell *cell = cell_at(flat, line, column);
        if (cell)
            spell_cell(&texts.next, flat, *cell, quantity);
        put_next_text(&texts);
    }
    end_texts(&texts);
    if (quantity == AS_TEXT)
        return;
    buf_puts(flat->out, "\"values\":[");
    vec_each (line, &flat->lines) {
        const struct cell *cell = cell_at(flat, line, column);
        put_number(flat->out, cell ? *cell : NULL_CELL);
    }
    close_with(flat->out, ']');
}

static void put_column(const struct flat_table *flat, size_t index) {
    struct buf *out = flat->out, title = {0};
    const struct heading *column = &flat->table->columns.at[index];
    enum quantity quantity = column->quantity;
    if (flat->is_chart)
        buf_puts(&title, column->title);
    else
        add_column_title(&title, column, flat->unit);
    if (flat->document)
        document_flush(flat->document, out);
    buf_putc(out, '{');
    put_text_field(out, "title", buf_cstr(&title));
    put_text_field(out, "help", column->help);
    put_flag(out, "isSorted", str_is(str_of(flat->table->sorted_by), column->name));
    put_flag(out, "isChief", column->is_chief);
    put_flag(out, "isRunning", column->is_running);
    put_flag(out, "isPercent", quantity == AS_SHARE || quantity == AS_PERCENT_CHANGE);
    put_flag(out, "isChange",
             quantity == AS_TIME_CHANGE || quantity == AS_COUNT_CHANGE ||
                 quantity == AS_PERCENT_CHANGE);
    put_flag(out, "isProbability", quantity == AS_PROBABILITY);
    put_flag(out, "isProse", column->follows_keys);
    put_cells(flat, index);
    close_with(out, '}');
    vec_free(&title);
}

static void put_flat(struct flat_table flat) {
    struct buf *out = flat.out, keys = {0};
    const struct table *table = flat.table;
    list_lines(&flat);
    flat.has_key_columns = has_key_columns(table);
    (flat.has_key_columns ? add_keys_title_in_grid : add_keys_title)(&keys, table);
    buf_puts(out, "\"flat\":{");
    put_text_field(out, "keys", buf_cstr(&keys));
    put_flag(out, "hasSum", table->sum);
    put_flag(out, "isList", table->is_list);
    put_flag(out, "startsOpen", table->nesting == ROWS_AS_TREE);
    put_flag(out, "isReversed", table->is_reversed);
    put_labels(&flat, NULL);
    put_short_names(&flat);
    put_depths_and_tones(&flat);
    buf_puts(out, "\"columns\":[");
    for (size_t i = 0; i < table->columns.len; i++)
        if (!table->columns.at[i].is_hidden)
            put_column(&flat, i);
    vec_each (key, &table->keys)
        if (flat.has_key_columns && key->stands_apart && !key->is_hidden)
            put_key_column(&flat, key);
    close_with(out, ']');
    close_with(out, '}');
    vec_free(&keys);
    vec_free(&flat.lines);
}

/* The document */

static void put_chart(struct buf *out, const struct chart *chart) {
    static const char *const kinds[CHART_KIND_COUNT] = {[CHART_FLAME] = "flame",
                                                        [CHART_BARS] = "bars",
                                                        [CHART_STACKED] = "stacked",
                                                        [CHART_GRID] = "grid"};
    buf_putc(out, '{');
    put_text_field(out, "kind", kinds[chart->kind]);
    put_text_field(out, "title", chart->title);
    put_text_field(out, "caption", chart->caption);
    buf_printf(out, "\"firstColour\":%zu,\"lines\":[", chart->first_colour);
    vec_each (line, &chart->lines) {
        buf_printf(out, "{\"height\":%.9g,\"from\":%zu,\"to\":%zu,", line->height, line->from,
                   line->to);
        put_text_field(out, "text", line->text);
        close_with(out, '}');
    }
    close_with(out, ']');
    put_flat((struct flat_table){out, &chart->table, .is_chart = true});
    close_with(out, '}');
}

static void put_charts(struct buf *out, const chart_list *charts) {
    buf_puts(out, "\"charts\":[");
    vec_each (chart, charts)
        put_chart(out, chart);
    close_with(out, ']');
}

static void put_section(struct buf *out, const struct document *document,
                        const struct section *section, const struct style *style) {
    buf_putc(out, '{');
    put_text_field(out, "scope", section->table->scope);
    put_text_field(out, "title", section->title ? section->title : section->caption);
    put_text_field(out, "remark", section->remark);
    put_text_field(out, "tone", tone_class(section->tone));
    put_flat((struct flat_table){out, section->table, table_unit(section->table, style),
                                 .document = document});
    put_charts(out, &section->charts);
    close_with(out, '}');
}

void add_page_json(struct buf *out, const struct document *document, const struct style *style) {
    buf_putc(out, '{');
    put_flag(out, "hasTabs", document->page.has_tabs);
    put_flag(out, "leadsWithCharts", document->page.leads_with_charts);
    put_charts(out, &document->page.charts);
    buf_puts(out, "\"sections\":[");
    vec_each (section, &document->sections)
        put_section(out, document, section, style);
    close_with(out, ']');
    close_with(out, '}');
    out->len--; /* nothing follows the whole */
}
