#include "formats/values.h"

#include "base/utf8.h"

json_t *text_value(struct str text) {
    struct buf valid = {0};
    utf8_add_valid(&valid, text);
    json_t *value = text.at ? json_stringn(buf_str(&valid).at, valid.len) : json_null();
    vec_free(&valid);
    return value;
}

json_t *cell_value(struct cell cell) {
    switch (cell.type) {
    case CELL_INTEGER: return json_integer(cell.integer);
    case CELL_REAL: return json_real(cell.real);
    case CELL_TEXT: return json_string(cell.text);
    default: return json_null();
    }
}

json_t *warnings_value(const struct warnings *warnings) {
    json_t *list = json_array();
    for (enum warning_kind kind = 0; kind < WARN_COUNT; kind++) {
        const struct warning *w = &warnings->of[kind];
        if (w->count == 0)
            continue;
        json_t *examples = json_array();
        for (size_t i = 0; i < w->example_count; i++)
            json_array_append_new(examples, text_value(str_of(w->examples[i])));
        json_array_append_new(list, json_pack("{ss sI so}", "kind", warning_names[kind], "count",
                                              (json_int_t)w->count, "examples", examples));
    }
    return list;
}

json_t *gate_failures_value(const struct report *report) {
    json_t *list = json_array();
    vec_each (failure, &report->gate_failures)
        json_array_append_new(list, text_value(str_of(*failure)));
    return list;
}
