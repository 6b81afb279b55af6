/* RFC 4180 quoting, with LF line ends. */
#include "formats/csv.h"

#include <inttypes.h>

#include "base/utf8.h"
#include "formats/format.h"

void csv_add_text(struct buf *out, struct str text, bool always_quotes) {
    struct buf valid = {0};
    /* A spreadsheet would run the cell as a formula. */
    if (text.len > 0 && text.at[0] != '\0' && strchr("=+-@\t\r", text.at[0]))
        buf_putc(&valid, '\'');
    utf8_add_valid(&valid, text);
    bool quoted = text.at && (text.len == 0 || always_quotes); /* unlike null */
    vec_each (c, &valid)
        quoted |= *c == ',' || *c == '"' || *c == '\n' || *c == '\r';
    buf_repeat(out, '"', quoted);
    for (struct str rest = buf_str(&valid); rest.at;) {
        buf_add(out, str_split(&rest, '"'));
        buf_repeat(out, '"', rest.at ? 2 : 0);
    }
    buf_repeat(out, '"', quoted);
    vec_free(&valid);
}

static void add_text(struct buf *out, struct str text) {
    csv_add_text(out, text, false);
}

/* An integer stays exact in any unit. */
static void add_integer(struct buf *out, int64_t value, enum scale unit) {
    int64_t factor = scale_factor(unit);
    if (unit == SCALE_NS) {
        buf_printf(out, "%" PRId64, value);
        return;
    }
    buf_printf(out, "%" PRId64 ".%0*" PRId64, value / factor, (int)unit, value % factor);
    while (vec_last(out) == '0')
        out->len--;
    out->len -= vec_last(out) == '.';
}

/* One header serves all tables, so it has each key and column of any of them. */
struct csv_header {
    struct buf *out;
    enum scale unit;
    const char *first_title; /* of a column that tells the tables apart; may be NULL */
    VEC(const struct key_heading *) keys;
    VEC(const struct heading *) columns;
};

/* Each returns the number of keys or columns if the table has no such one. */
static size_t find_key(const struct table *table, const struct key_heading *key) {
    size_t i = 0;
    while (i < table->keys.len && strcmp(table->keys.at[i].name, key->name) != 0)
        i++;
    return i;
}

static bool is_same_column(const struct heading *a, const struct heading *b) {
    return strcmp(a->name, b->name) == 0 &&
           quantity_is_time(a->quantity) == quantity_is_time(b->quantity);
}

static size_t find_column(const struct table *table, const struct heading *column) {
    size_t i = 0;
    while (i < table->columns.len && !is_same_column(&table->columns.at[i], column))
        i++;
    return i;
}

static void collect_headings(struct csv_header *header, const struct table *table) {
    vec_each (key, &table->keys) {
        bool is_new = true;
        vec_each (known, &header->keys)
            is_new &= strcmp((*known)->name, key->name) != 0;
        if (is_new)
            vec_push(&header->keys, key);
    }
    vec_each (column, &table->columns) {
        bool is_new = true;
        vec_each (known, &header->columns)
            is_new &= !is_same_column(*known, column);
        if (is_new)
            vec_push(&header->columns, column);
    }
}

/* Every cell is followed by a comma, and the last of those becomes the end of the line. */
static void end_line(struct buf *out) {
    vec_last(out) = '\n';
}

static void add_header(const struct csv_header *header) {
    struct buf *out = header->out;
    if (header->first_title)
        buf_printf(out, "%s,", header->first_title);
    vec_each (key, &header->keys) {
        add_text(out, str_of((*key)->name));
        buf_putc(out, ',');
    }
    vec_each (column, &header->columns) {
        buf_puts(out, (*column)->name);
        if (quantity_is_time((*column)->quantity))
            buf_printf(out, "_%s", scale_unit(header->unit));
        buf_putc(out, ',');
    }
    end_line(out);
}

static void add_key(struct buf *out, const struct key_heading *key, struct str text) {
    int64_t number;
    if (key->is_number && decimal_read(text, 0, &number))
        add_integer(out, number, SCALE_NS);
    else
        add_text(out, text);
}

static void add_value(struct buf *out, struct cell cell, enum scale unit) {
    if (cell.type == CELL_INTEGER)
        add_integer(out, cell.integer, unit);
    else if (cell.type == CELL_REAL)
        buf_printf(out, "%.15g", cell.real / (double)scale_factor(unit));
    else
        add_text(out, str_of(cell_text(cell)));
}

static void add_row(const struct csv_header *header, const struct table *table,
                    const struct row *row) {
    struct buf *out = header->out;
    if (header->first_title)
        buf_printf(out, "%s,", table->name ? table->name : table->scope);
    vec_each (key, &header->keys) {
        size_t i = find_key(table, *key);
        if (i < table->keys.len)
            add_key(out, *key, row->labels[i].value);
        buf_putc(out, ',');
    }
    vec_each (column, &header->columns) {
        size_t i = find_column(table, *column);
        if (i < table->columns.len)
            add_value(out, row->cells[i],
                      quantity_is_time((*column)->quantity) ? header->unit : SCALE_NS);
        buf_putc(out, ',');
    }
    end_line(out);
}

void write_csv(struct buf *out, const struct document *document, const struct style *style) {
    struct csv_header header = {out, style->has_unit ? style->unit : SCALE_NS,
                                document->has_scopes         ? "scope"
                                : document->has_named_tables ? "table"
                                                             : NULL};
    if (document->blank)
        collect_headings(&header, document->blank);
    vec_each (section, &document->sections)
        collect_headings(&header, section->table);
    add_header(&header);
    vec_each (section, &document->sections)
        vec_each (row, &section->table->rows) {
            add_row(&header, section->table, row);
            document_flush(document, out);
        }
    vec_free(&header.keys);
    vec_free(&header.columns);
}
