/* RFC 4180 quoting, with LF line ends. */
#include <inttypes.h>

#include "base/utf8.h"
#include "formats/format.h"

static void add_text(struct buf *out, struct str text) {
    struct buf valid = {0};
    /* A spreadsheet would run the cell as a formula. */
    if (text.len > 0 && text.at[0] != '\0' && strchr("=+-@\t\r", text.at[0]))
        buf_putc(&valid, '\'');
    utf8_add_valid(&valid, text);
    bool quoted = text.at && text.len == 0; /* unlike null */
    vec_each (c, &valid)
        quoted |= *c == ',' || *c == '"' || *c == '\n' || *c == '\r';
    buf_repeat(out, '"', quoted);
    vec_each (c, &valid)
        buf_repeat(out, *c, *c == '"' ? 2 : 1);
    buf_repeat(out, '"', quoted);
    vec_free(&valid);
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

static void add_row(struct buf *out, const struct report *report, const struct row *row,
                    enum scale time_unit) {
    for (size_t i = 0; i < report->query->by.len; i++) {
        struct str text = tally_text(report->tally, row->keys[i]);
        int64_t number;
        buf_putc(out, ',');
        if (report_key_is_number(report, i) && decimal_read(text, 0, &number))
            add_integer(out, number, SCALE_NS);
        else
            add_text(out, text);
    }
    for (size_t i = 0; i < report->columns.len; i++) {
        struct cell cell = row->cells[i];
        enum scale unit = column_is_time(report->columns.at[i]) ? time_unit : SCALE_NS;
        buf_putc(out, ',');
        if (cell.type == CELL_INTEGER)
            add_integer(out, cell.integer, unit);
        else if (cell.type == CELL_REAL)
            buf_printf(out, "%.15g", cell.real / (double)scale_factor(unit));
        else if (cell.type == CELL_TEXT)
            add_text(out, str_of(cell.text));
    }
    buf_putc(out, '\n');
}

void write_csv(struct buf *out, const struct report *report, const struct style *style) {
    enum scale unit = style->has_unit ? style->unit : SCALE_NS;
    buf_puts(out, "scope");
    for (size_t i = 0; i < report->query->by.len; i++) {
        buf_putc(out, ',');
        add_text(out, str_of(report_key_name(report, i)));
    }
    vec_each (column, &report->columns) {
        buf_printf(out, ",%s", (*column)->name);
        if (column_is_time(*column))
            buf_printf(out, "_%s", scale_unit(unit));
    }
    buf_putc(out, '\n');
    vec_each (table, &report->tables)
        vec_each (row, &table->rows) {
            buf_puts(out, scope_names[table->scope]);
            add_row(out, report, row, unit);
        }
}
