/* What scripts read, and what opstat reads back. One row to a line, so that it is written a row at
 * a time and two reports can be compared with diff(1). */
#include "formats/json.h"

#include "formats/format.h"
#include "trace/schema.h"

json_t *cell_to_json(struct cell cell) {
    if (cell.type == CELL_JSON)
        return cell.maker->make(cell.maker->subject);
    if (cell.type == CELL_WORD &&
        (cell.word == &truth_words[false] || cell.word == &truth_words[true]))
        return json_boolean(cell.word == &truth_words[true]);
    if (cell.type == CELL_INTEGER)
        return json_integer(cell.integer);
    return cell.type == CELL_REAL ? json_real(cell.real) : tree_text(str_of(cell_text(cell)));
}

json_t *texts_to_json(const text_list *texts) {
    json_t *list = json_array();
    vec_each (text, texts)
        json_array_append_new(list, tree_text(str_of(*text)));
    return list;
}

/* Adds a value and releases it. */
static void put(struct buf *out, const char *before, json_t *value) {
    buf_puts(out, before);
    tree_add_json(out, value, 0);
    json_decref(value);
}

void set_cell_field(json_t *object, const struct heading *column, struct cell cell) {
    struct buf field = {0};
    buf_puts(&field, column->name);
    buf_puts(&field, quantity_is_time(column->quantity) ? "_ns" : "");
    json_object_set_new(object, buf_cstr(&field), cell_to_json(cell));
    vec_free(&field);
}

void set_key_field(json_t *object, const struct key_heading *key, const struct label *label) {
    int64_t number;
    bool is_number = key->is_number && decimal_read(label->value, 0, &number);
    json_object_set_new(object, key->name,
                        is_number ? json_integer(number) : tree_text(label->value));
    if (!label->ops)
        return;
    struct buf field = {0};
    buf_printf(&field, "%s" SAVED_OPS_SUFFIX, key->name);
    for (const struct str *op = label->ops; op->at; op++)
        tree_append_to(object, buf_cstr(&field), tree_text(*op));
    vec_free(&field);
}

static void set_cells(json_t *object, const struct table *table, const struct cell *cells) {
    for (size_t i = 0; i < table->columns.len; i++)
        set_cell_field(object, &table->columns.at[i], cells[i]);
}

static json_t *row_to_json(const struct table *table, const struct row *row) {
    json_t *object = json_object();
    for (size_t i = 0; i < table->keys.len; i++)
        set_key_field(object, &table->keys.at[i], &row->labels[i]);
    set_cells(object, table, row->cells);
    return object;
}

static void put_section(struct buf *out, const char *before, const struct document *document,
                        const struct section *section) {
    const struct table *table = section->table;
    json_t *object = json_object();
    if (table->scope)
        json_object_set_new(object, SAVED_SCOPE, json_string(table->scope));
    if (table->name) {
        json_object_set_new(object, "table", json_string(table->name));
        vec_each (key, &table->keys)
            tree_append_to(object, SAVED_BY, json_string(key->name));
    }
    if (table->sum)
        set_cells(object, table, table->sum);
    if (section->fields)
        json_object_update(object, section->fields);
    json_object_set_new(object, SAVED_HIDDEN_ROWS, json_integer((json_int_t)table->rows.hidden));
    put(out, before, object);
    out->len--; /* the rows come before its closing brace */
    buf_puts(out, ", \"" SAVED_ROWS "\": [");
    vec_each (row, &table->rows) {
        put(out, row > table->rows.at ? ",\n   " : "\n   ", row_to_json(table, row));
        document_flush(document, out);
    }
    buf_puts(out, "]}");
}

/* A list of objects has a line for each. */
static void put_head(struct buf *out, json_t *head) {
    const char *name, *before = "{";
    json_t *value;
    json_object_foreach (head, name, value) {
        if (json_is_object(json_array_get(value, 0))) {
            buf_printf(out, ",\n \"%s\": [", name);
            for (size_t i = 0; i < json_array_size(value); i++)
                put(out, i > 0 ? ",\n  " : "\n  ", json_incref(json_array_get(value, i)));
            buf_putc(out, ']');
        } else {
            buf_printf(out, "%s\"%s\": ", before, name);
            put(out, "", json_incref(value));
        }
        before = json_is_object(json_array_get(value, 0)) ? ",\n " : ", ";
    }
}

void write_json(struct buf *out, const struct document *document,
                MAYBE_UNUSED const struct style *style) {
    assert(json_object_get(document->head, SAVED_SCHEMA));
    put_head(out, document->head);
    buf_puts(out, ",\n \"" SAVED_TABLES "\": [");
    vec_each (section, &document->sections)
        put_section(out, section > document->sections.at ? ",\n  " : "\n  ", document, section);
    buf_putc(out, ']');
    const char *name;
    json_t *value;
    json_object_foreach (document->tail, name, value) {
        buf_printf(out, ",\n \"%s\": ", name);
        put(out, "", json_incref(value));
    }
    put(out, ",\n \"" SAVED_WARNINGS "\": ", warnings_to_json(document->warnings));
    buf_puts(out, "}\n");
}
