#include "formats/document.h"

#include "formats/numbers.h"

static void *keep_bytes(struct document *document, const void *bytes, size_t size) {
    return memcpy(arena_alloc(&document->arena, size), bytes, size);
}

const char *document_keep(struct document *document, struct buf *text) {
    const char *kept = arena_copy(&document->arena, buf_str(text)).at;
    text->len = 0;
    return kept;
}

const char *document_printf(struct document *document, const char *format, ...) {
    struct buf text = {0};
    va_list args;
    va_start(args, format);
    buf_vprintf(&text, format, args);
    va_end(args);
    const char *kept = document_keep(document, &text);
    vec_free(&text);
    return kept;
}

void document_add_time(const struct document *document, struct buf *text, double nanoseconds) {
    if (document->has_plain_weights)
        add_cell(text, real_cell(nanoseconds), AS_COUNT, SCALE_NS);
    else
        add_duration(text, nanoseconds);
}

enum quantity document_quantity(const struct document *document, enum quantity quantity) {
    if (!document->has_plain_weights || !quantity_is_time(quantity))
        return quantity;
    return quantity == AS_TIME ? AS_COUNT : AS_COUNT_CHANGE;
}

static void adapt_table(const struct document *document, const struct table *table) {
    vec_each (column, &table->columns)
        column->quantity = document_quantity(document, column->quantity);
}

void document_adapt_columns(struct document *document) {
    vec_each (section, &document->sections) {
        adapt_table(document, section->table);
        vec_each (chart, &section->charts)
            adapt_table(document, &chart->table);
    }
    vec_each (chart, &document->page.charts)
        adapt_table(document, &chart->table);
}

const struct cell *document_cells(struct document *document, const struct cell *cells,
                                  size_t count) {
    return keep_bytes(document, cells, count * sizeof *cells);
}

const struct label *document_labels(struct document *document, const struct label *labels,
                                    size_t count) {
    return keep_bytes(document, labels, count * sizeof *labels);
}

struct table *document_table(struct document *document, const char *name,
                             const struct key_heading *keys, size_t key_count,
                             const struct heading *columns, size_t column_count) {
    struct table *table = keep_bytes(document, &(struct table){.name = name}, sizeof *table);
    vec_append(&table->keys, keys, key_count);
    vec_append(&table->columns, columns, column_count);
    vec_push(&document->own_tables, table);
    return table;
}

void document_add_row(struct document *document, struct table *table, const struct label *labels,
                      const struct cell *cells) {
    vec_push(&table->rows, (struct row){document_labels(document, labels, table->keys.len),
                                        document_cells(document, cells, table->columns.len)});
}

void document_flush(const struct document *document, struct buf *out) {
    enum { LONG = 4 << 20 };
    if (out->len < LONG || !document->early_output.take)
        return;
    document->early_output.take(document->early_output.context,
                                (struct str){out->at, out->len - 1});
    out->at[0] = vec_last(out);
    out->len = 1;
}

void document_free(struct document *document) {
    json_decref(document->head);
    json_decref(document->tail);
    vec_free(&document->headings);
    vec_free(&document->notes);
    vec_free(&document->items);
    vec_each (section, &document->sections) {
        json_decref(section->fields);
        vec_free(&section->stacks);
        charts_free(&section->charts);
    }
    vec_free(&document->sections);
    vec_each (table, &document->own_tables)
        table_free(*table);
    vec_free(&document->own_tables);
    vec_free(&document->outcome.reasons);
    page_data_free(&document->page);
    arena_free(&document->arena);
}
