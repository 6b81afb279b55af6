#include "formats/document.h"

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

const struct cell *document_cells(struct document *document, const struct cell *cells,
                                  size_t count) {
    return keep_bytes(document, cells, count * sizeof *cells);
}

const struct label *document_labels(struct document *document, const struct label *labels,
                                    size_t count) {
    return keep_bytes(document, labels, count * sizeof *labels);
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
    vec_each (section, &document->sections) {
        json_decref(section->fields);
        vec_free(&section->stacks);
        charts_free(&section->charts);
    }
    vec_free(&document->sections);
    vec_free(&document->outcome.reasons);
    page_data_free(&document->page);
    arena_free(&document->arena);
}
