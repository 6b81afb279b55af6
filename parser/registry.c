#include "parser/registry.h"

#include "parser/chrome/dialects/registry.h"
#include "parser/tables/registry.h"

extern const struct reader chrome_reader, onnx_mlir_reader, atrace_reader, ninja_reader;
extern const struct reader rank_part_reader, nsys_reader, rocpd_reader, rpd_reader, xplane_reader,
    perfetto_reader;

/* The two protobufs start alike, and XPlane has the surer sign. */
static const struct reader *const other_readers[] = {
    &nsys_reader,      &rocpd_reader,     &rpd_reader,   &xplane_reader,
    &perfetto_reader,  &rank_part_reader, &saved_reader, &chrome_reader,
    &onnx_mlir_reader, &atrace_reader,    &ninja_reader};

const struct reader *reader_at(size_t index) {
    size_t others = ARRAY_LEN(other_readers);
    return index < others ? other_readers[index] : table_readers[index - others];
}

static size_t reader_count(void) {
    size_t count = 0;
    while (reader_at(count))
        count++;
    return count;
}

/* The readers come first, and then the dialects of the Chrome reader. */
const char *format_name(size_t index, const char **help) {
    if (index < reader_count()) {
        *help = reader_at(index)->help;
        return reader_at(index)->name;
    }
    const struct dialect *dialect = dialects[index - reader_count()];
    if (!dialect)
        return NULL;
    *help = dialect->help;
    return dialect->name;
}

const struct reader *reader_named(const char *name, struct error *err) {
    VEC(const char *) known = {0};
    const char *next, *help;
    while ((next = format_name(known.len, &help)))
        vec_push(&known, next);
    size_t index;
    bool found = names_choose(NAMES_IN_ARRAY(known.at, known.len), "input format", str_of(name),
                              &index, err);
    vec_free(&known);
    if (!found)
        return NULL;
    return index < reader_count() ? reader_at(index) : &chrome_reader;
}
