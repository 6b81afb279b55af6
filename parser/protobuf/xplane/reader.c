/* XLA's *.xplane.pb, from JAX or TensorFlow 2: an XSpace, which has a plane for each device. */
#include <inttypes.h>

#include "parser/protobuf/xplane/plane.h"
#include "parser/reader.h"

enum {
    SPACE_PLANE = WIRE_BYTES(1),
    SPACE_ERROR = WIRE_BYTES(2),
    SPACE_WARNING = WIRE_BYTES(3),
    SPACE_HOST_NAME = WIRE_BYTES(4),
    SPACE_LAST_SHORT_TAG = WIRE_BYTES(15),
};

enum { MAX_PLANE_MIB = 2048 }; /* no protobuf library writes a longer message */

static void note_message(struct xspace *space, const struct field *message) {
    struct trace *trace = space->trace;
    if (str_find(message->bytes, "dropped")) {
        trace_warn(trace, WARN_LOST_EVENTS, records_place(space->records, message->bytes.at),
                   "the profiler says: %.*s", STR_BRIEF(message->bytes));
        return;
    }
    uint32_t text = trace_printf(trace, "The profiler says: %.*s", STR_BRIEF(message->bytes));
    enum fact_kind kind = message->tag == SPACE_ERROR ? FACT_NOTICE : FACT_DETAIL;
    origin_note(trace->origins.at, kind, "profiler", trace_text(trace, text));
}

static void xplane_read(struct source *src, MAYBE_UNUSED const struct read_options *options,
                        struct trace *trace) {
    struct records records = {src, trace, "plane", MAX_PLANE_MIB, SPACE_LAST_SHORT_TAG};
    struct xspace space = {trace, &records};
    struct interner hosts = {0};
    for (struct field record; !failed(trace->err) && records_next(&records, &record);) {
        if (record.tag == SPACE_PLANE)
            xspace_add_plane(&space, &record);
        else if (record.tag == SPACE_ERROR || record.tag == SPACE_WARNING)
            note_message(&space, &record);
        else if (record.tag == SPACE_HOST_NAME)
            intern(&hosts, record.bytes);
    }
    origin_note_list(trace->origins.at, FACT_DETAIL, "host", &hosts);
    origin_note_list(trace->origins.at, FACT_SETUP, "device", &space.models);
    origin_note_list(trace->origins.at, FACT_DETAIL, "args", &space.arg_names);
    if (space.aggregated > 0)
        origin_notice(trace->origins.at, "aggregated events",
                      "Events that state num_occurrences instead of a start are left out: %" PRIu64
                      " of them.",
                      space.aggregated);
    intern_free(&hosts);
    intern_free(&space.models);
    intern_free(&space.arg_names);
    records_free(&records);
}

/* There is no magic number, and the first plane may be far longer than the head. */
static enum likeness xplane_probe(struct str head) {
    struct field plane, f;
    if (!wire_take_remains(&head, &plane) || plane.tag != SPACE_PLANE)
        return UNLIKE;
    bool has_name = wire_take(&plane.bytes, &f);
    if (has_name && f.tag == PLANE_ID)
        has_name = wire_take(&plane.bytes, &f);
    if (!has_name || f.tag != PLANE_NAME)
        return UNLIKE;
    bool is_plane = str_starts(f.bytes, "/host:") || str_starts(f.bytes, "/device:") ||
                    str_is(f.bytes, "Task Environment");
    return is_plane ? CERTAIN : UNLIKE;
}

const struct reader xplane_reader = {"xplane", "XLA's *.xplane.pb, from JAX or TensorFlow 2",
                                     .probe = xplane_probe, .read = xplane_read};
