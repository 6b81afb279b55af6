#include "formats/labels.h"

#include <libiberty/demangle.h>

#include <ctype.h>

#include "formats/numbers.h"

static void add_piece(const char *piece, size_t length, void *out) {
    buf_add(out, (struct str){piece, length});
}

void add_demangled(struct buf *out, struct str name) {
    enum { LONGEST = 4096 }; /* the library takes room on the stack for each byte */
    size_t start = out->len;
    char *mangled = str_starts(name, "_Z") && name.len <= LONGEST ? str_copy(name) : NULL;
    if (!mangled ||
        !cplus_demangle_v3_callback(mangled, DMGL_PARAMS | DMGL_NO_RECURSE_LIMIT, add_piece, out)) {
        out->len = start;
        buf_add(out, name);
    }
    free(mangled);
}

void add_label(struct buf *out, const struct label *label) {
    add_demangled(out, label->value.at ? label->value : str_of("-"));
    if (label->remark)
        buf_printf(out, " (%s)", label->remark);
}

static bool is_in_name(const struct key_heading *key, bool with_apart) {
    return !key->is_hidden && (with_apart || !key->stands_apart);
}

static void add_labels(struct buf *out, const struct table *table, const struct row *row,
                       size_t level, bool with_apart) {
    if (table->nesting == ROWS_BY_KEY) {
        add_label(out, &row->labels[level]);
        return;
    }
    const char *separator = "";
    for (size_t i = 0; i < table->keys.len; i++) {
        if (!is_in_name(&table->keys.at[i], with_apart))
            continue;
        buf_puts(out, separator);
        add_label(out, &row->labels[i]);
        separator = " / ";
    }
}

void add_row_name(struct buf *out, const struct table *table, const struct row *row, size_t level) {
    add_labels(out, table, row, level, true);
}

void add_row_name_in_grid(struct buf *out, const struct table *table, const struct row *row,
                          size_t level) {
    add_labels(out, table, row, level, false);
}

bool children_only_repeat(const struct table *table, const struct row *row, size_t level) {
    const struct row_list *below = &row->children;
    if (table->nesting != ROWS_BY_KEY || below->len != 1 || below->hidden > 0)
        return false;
    return !below->at->labels[level + 1].value.at && below->at->children.len == 0;
}

static void capitalise(struct buf *out, size_t start) {
    if (out->len > start)
        out->at[start] = (char)toupper((unsigned char)out->at[start]);
}

static void add_titles(struct buf *out, const struct table *table, bool with_apart) {
    size_t start = out->len;
    vec_each (key, &table->keys)
        if (is_in_name(key, with_apart))
            buf_printf(out, "%s%s", out->len > start ? " / " : "", key->name);
    capitalise(out, start);
}

void add_keys_title(struct buf *out, const struct table *table) {
    add_titles(out, table, true);
}

void add_keys_title_in_grid(struct buf *out, const struct table *table) {
    add_titles(out, table, false);
}

void add_key_title(struct buf *out, const struct key_heading *key) {
    size_t start = out->len;
    buf_puts(out, key->name);
    capitalise(out, start);
}

void add_column_title(struct buf *out, const struct heading *column, enum scale unit) {
    buf_puts(out, column->title);
    if (quantity_is_time(column->quantity))
        buf_printf(out, " %s", scale_unit(unit));
}

void add_hidden_rows(struct buf *out, const struct row_list *rows) {
    buf_puts(out, "... ");
    add_counted(out, rows->hidden, "more row");
    if (rows->hidden_share.type != CELL_NULL)
        buf_printf(out, ", %.1f%%", cell_number(rows->hidden_share));
}

enum scale table_unit(const struct table *table, const struct style *style) {
    return style->has_unit ? style->unit : readable_unit(table->usual_time);
}
