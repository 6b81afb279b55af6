/* The report that scripts read, and that opstat reads back. One row to a line, so that it is
 * written a row at a time and two of them can be compared with diff(1). */
#include "formats/values.h"
#include "parser/saved.h"

/* Adds a value and releases it. */
static void put(struct buf *out, const char *before, json_t *value) {
    buf_puts(out, before);
    tree_add_json(out, value, 0);
    json_decref(value);
}

/* The same for an object that the caller will add members to, and close. */
static void put_open(struct buf *out, const char *before, json_t *object) {
    put(out, before, object);
    out->len--;
}

static void set_cells(json_t *object, const struct report *report, const struct cell *cells) {
    struct buf field = {0};
    for (size_t i = 0; i < report->columns.len; i++) {
        const struct column *column = report->columns.at[i];
        field.len = 0;
        buf_printf(&field, "%s%s", column->name, column_is_time(column) ? "_ns" : "");
        json_object_set_new(object, buf_cstr(&field), cell_value(cells[i]));
    }
    vec_free(&field);
}

static json_t *row_value(const struct report *report, const struct row *row) {
    json_t *object = json_object();
    for (size_t i = 0; i < report->query->by.len; i++) {
        struct str text = tally_text(report->tally, row->keys[i]);
        int64_t number;
        bool is_number = report_key_is_number(report, i) && decimal_read(text, 0, &number);
        json_object_set_new(object, report_key_name(report, i),
                            is_number ? json_integer(number) : text_value(text));
    }
    set_cells(object, report, row->cells);
    return object;
}

static void put_table(struct buf *out, const struct report *report, const struct table *table) {
    json_t *object = json_pack("{ss}", "scope", scope_names[table->scope]);
    if (table->cells) {
        set_cells(object, report, table->cells);
    } else {
        json_object_set_new(object, "spans", cell_value(table->calls));
        json_object_set_new(object, "self_ns", cell_value(table->self));
        json_object_set_new(object, "busy_ns", cell_value(table->busy));
    }
    json_object_set_new(object, "hidden_rows", json_integer((json_int_t)table->rows.hidden));
    put_open(out, table > report->tables.at ? ",\n  " : "\n  ", object);
    buf_puts(out, ", \"rows\": [");
    vec_each (row, &table->rows)
        put(out, row > table->rows.at ? ",\n   " : "\n   ", row_value(report, row));
    buf_puts(out, "]}");
}

static json_t *input_value(const struct report *report, const struct origin *origin) {
    json_t *object =
        json_pack("{so so sI}", "path", text_value(str_of(origin->path)), "format",
                  text_value(str_of(origin->format)), "runs", (json_int_t)origin->runs);
    if (origin->warmup > 0)
        json_object_set_new(object, "warmup", json_integer(origin->warmup));
    json_t *setup = json_object();
    vec_each (fact, &origin->facts)
        if (fact->kind == FACT_SETUP)
            json_object_set_new(setup, fact->name, text_value(str_of(fact->value)));
    if (json_object_size(setup) > 0)
        json_object_set(object, "setup", setup);
    json_decref(setup);
    bool is_base = origin < report->tally->origins.at + report->base_origins;
    if (report->view->is_diff)
        json_object_set_new(object, "side", json_string(is_base ? "base" : "new"));
    return object;
}

void write_json(struct buf *out, const struct report *report, const struct style *style) {
    json_t *by = json_array();
    for (size_t i = 0; i < report->query->by.len; i++)
        json_array_append_new(by, text_value(str_of(report_key_name(report, i))));
    put_open(out, "",
             json_pack("{ss so sO}", "schema", report->view->is_diff ? DIFF_SCHEMA : REPORT_SCHEMA,
                       "by", by, "options", style->options));
    buf_puts(out, ",\n \"inputs\": [");
    vec_each (origin, &report->tally->origins)
        put(out, origin > report->tally->origins.at ? ",\n  " : "\n  ",
            input_value(report, origin));
    buf_puts(out, "],\n \"tables\": [");
    vec_each (table, &report->tables)
        put_table(out, report, table);
    buf_putc(out, ']');
    if (report->gated)
        put(out, ",\n \"gate\": ",
            json_pack("{sb so}", "passed", report->gate_failures.len == 0, "failures",
                      gate_failures_value(report)));
    put(out, ",\n \"warnings\": ", warnings_value(&report->tally->warnings));
    buf_puts(out, "}\n");
}
