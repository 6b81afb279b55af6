#include "parser/registry.h"

#include "parser/chrome/dialect.h"

extern const struct reader saved_reader, chrome_reader, onnx_mlir_reader, paddle_report_reader,
    mxnet_dumps_reader, cgt_reader, stan_reader, atrace_reader;

const struct reader *const readers[] = {
    &saved_reader,         &chrome_reader,      &onnx_mlir_reader,
    &paddle_report_reader, &mxnet_dumps_reader, &cgt_reader,
    &stan_reader,          &atrace_reader,      NULL,
};

extern const struct dialect paddle_timeline_dialect, paddle_dialect, pytorch_dialect,
    onnxruntime_dialect, mxnet_dialect, jax_dialect, clang_dialect;

const struct dialect *const dialects[] = {
    &paddle_timeline_dialect, &paddle_dialect, /* before PyTorch, whose header it imitates */
    &pytorch_dialect,         &onnxruntime_dialect,
    &mxnet_dialect,           &jax_dialect,
    &clang_dialect,           NULL,
};

enum { READER_COUNT = ARRAY_LEN(readers) - 1, DIALECT_COUNT = ARRAY_LEN(dialects) - 1 };

const char *format_name(size_t index, const char **help) {
    if (index < READER_COUNT) {
        *help = readers[index]->help;
        return readers[index]->name;
    }
    if (index - READER_COUNT >= DIALECT_COUNT)
        return NULL;
    *help = dialects[index - READER_COUNT]->help;
    return dialects[index - READER_COUNT]->name;
}

const struct reader *reader_named(const char *name, struct error *err) {
    const struct reader *found = NULL;
    struct buf valid = {0};
    const char *known, *help;
    for (size_t i = 0; (known = format_name(i, &help)); i++) {
        buf_list(&valid, str_of(known));
        if (strcmp(name, known) == 0)
            found = i < READER_COUNT ? readers[i] : &chrome_reader;
    }
    if (!found)
        error_set(err, "unknown input format '%s'; the formats are %s", name, buf_cstr(&valid));
    vec_free(&valid);
    return found;
}

enum verdict not_recognised(struct trace *trace, const char *why) {
    error_set(trace->err, "%s", why);
    return READ_NOT_RECOGNISED;
}
