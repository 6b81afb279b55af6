#include "parser/reader.h"

#include <inttypes.h>

void reader_claim(const struct reader *reader, struct trace *trace) {
    trace_set_format(trace, reader->name);
    trace->precedence = reader->precedence;
}

const char *reader_find_sign(const struct reader *reader, struct str text) {
    const char *first = reader->find_sign ? reader->find_sign(text) : NULL;
    for (const char *const *sign = reader->signs; sign && *sign; sign++) {
        const char *found = str_find(text, *sign);
        if (found && (!first || found < first))
            first = found;
    }
    return first;
}

void warn_of_damage(struct warnings *warnings, const char *path, const struct source *src) {
    if (src->trouble.damage)
        warn(warnings, WARN_TRUNCATED, "%s: byte %" PRIu64 ": %s", path, src->offset,
             src->trouble.damage);
}
