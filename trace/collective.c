#include "trace/collective.h"

#include <ctype.h>

#include "base/buf.h"

const char *const collective_names[COLLECTIVE_KIND_COUNT] = {
    "all_reduce", "all_gather", "reduce_scatter", "all_to_all", "barrier",  "broadcast",
    "reduce",     "gather",     "scatter",        "unknown",    "send_recv"};

const char *const part_fields[PART_FIELD_COUNT] = {"collective", "group",     "step", "issued_ns",
                                                   "start_ns",   "end_ns",    "seq",  "elements",
                                                   "bytes",      "group_size"};

static void add_plain(struct buf *out, struct str name) {
    for (size_t i = 0; i < name.len; i++)
        if (name.at[i] != '_')
            buf_putc(out, (char)tolower((unsigned char)name.at[i]));
}

enum collective_kind collective_kind_of(struct str name) {
    struct buf plain = {0}, sought = {0};
    add_plain(&plain, name);
    enum collective_kind kind = 0;
    for (; kind < UNKNOWN_COLLECTIVE; kind++) {
        sought.len = 0;
        add_plain(&sought, str_of(collective_names[kind]));
        if (str_find(buf_str(&plain), buf_cstr(&sought)))
            break;
    }
    bool is_between_two = str_find(buf_str(&plain), "send") || str_find(buf_str(&plain), "recv");
    vec_free(&plain);
    vec_free(&sought);
    return kind == UNKNOWN_COLLECTIVE && is_between_two ? POINT_TO_POINT : kind;
}
