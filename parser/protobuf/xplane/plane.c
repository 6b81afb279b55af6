#include "parser/protobuf/xplane/plane.h"

#include <inttypes.h>

#include "parser/protobuf/xplane/hlo.h"
#include "parser/protobuf/xplane/stats.h"
#include "parser/xla.h"

enum {
    PLANE_LINE = WIRE_BYTES(3),
    PLANE_EVENT_METADATA = WIRE_BYTES(4),
    PLANE_STAT_METADATA = WIRE_BYTES(5),
    PLANE_STAT = WIRE_BYTES(6),

    MAP_KEY = WIRE_VARINT(1),
    MAP_VALUE = WIRE_BYTES(2),

    LINE_ID = WIRE_VARINT(1),
    LINE_NAME = WIRE_BYTES(2),
    LINE_START_NS = WIRE_VARINT(3),
    LINE_EVENT = WIRE_BYTES(4),
    LINE_DISPLAY_NAME = WIRE_BYTES(11),

    EVENT_METADATA_ID = WIRE_VARINT(1),
    EVENT_OFFSET_PS = WIRE_VARINT(2),
    EVENT_DURATION_PS = WIRE_VARINT(3),
    EVENT_STAT = WIRE_BYTES(4),
    EVENT_OCCURRENCES = WIRE_VARINT(5),

    METADATA_NAME = WIRE_BYTES(2),
    METADATA_DISPLAY_NAME = WIRE_BYTES(4),
    METADATA_STAT = WIRE_BYTES(5),
};

/* What the events with one metadata id share. */
struct metadata {
    uint64_t id;
    struct str name, display_name;
    struct stats stats;
    /* The next such event most likely has the site of the latest. Looking each up takes 24% longer.
     */
    uint32_t latest_line, latest_site;
    struct site_stats latest_stats;
};

struct line {
    uint32_t number; /* from 1, within the plane */
    int64_t id, start;
    struct str name;
};

struct plane {
    struct xspace *space;
    struct trace *trace;
    struct str name;
    struct stat_names stat_names;
    VEC(struct metadata) metadata;
    struct id_map metadata_index; /* gives 1 + an index into `metadata` */
    struct line line;             /* in hand */
    struct buf scratch;
};

static void add_metadata(struct plane *p, uint64_t id, struct str message) {
    struct metadata metadata = {.id = id, .stats = NO_STATS};
    for (struct field f; wire_take(&message, &f);)
        switch (f.tag) {
        case METADATA_NAME: metadata.name = f.bytes; break;
        case METADATA_DISPLAY_NAME: metadata.display_name = f.bytes; break;
        case METADATA_STAT: stats_add(&metadata.stats, &p->stat_names, f.bytes); break;
        default: break;
        }
    vec_push(&p->metadata, metadata);
    id_map_set(&p->metadata_index, id, (uint32_t)p->metadata.len);
}

static struct metadata *find_metadata(struct plane *p, uint64_t id) {
    uint32_t number = id_map_get(&p->metadata_index, id);
    if (number != 0)
        return &p->metadata.at[number - 1];
    add_metadata(p, id, STR_NULL); /* a cut takes the names first, as they come last */
    return &vec_last(&p->metadata);
}

/* The profiler's own lines, which repeat the events of others. Their names have changed. */
static bool is_derived(const struct line *line) {
    return (uint32_t)line->id - UINT32_C(0xdeadbeef) < 1024;
}

static void label_line(struct plane *p, struct site *site) {
    struct trace *trace = p->trace;
    uint32_t process = p->space->planes;
    site->process = trace_printf(trace, "%" PRIu32, process);
    site_set(trace, site, KEY_PROCESS_NAME, p->name);
    /* Only the host's lines have the ids of threads. Those of a device recur on every other. */
    site->thread = str_is(p->name, "/host:CPU")
                       ? trace_printf(trace, "%" PRId64, p->line.id)
                       : trace_printf(trace, "%" PRIu32 "/%" PRId64, process, p->line.id);
    site_set(trace, site, KEY_THREAD_NAME, p->line.name);
}

static void label_op(struct plane *p, struct site *site, const struct metadata *metadata,
                     const struct site_stats *stats) {
    struct trace *trace = p->trace;
    struct str op = metadata->display_name.len > 0 ? metadata->display_name : metadata->name;
    site->op = op.len > 0 ? trace_string(trace, op)
                          : trace_printf(trace, "(unnamed %" PRIu64 ")", metadata->id);
    site->name = site->op;
    if (metadata->name.len > 0 && set_has(trace->request->keys, KEY_NAME))
        site_set(trace, site, KEY_NAME, metadata->name);
    site->category = stats->texts[STAT_CATEGORY];
    site_set_key(trace, site, KEY_WORK, site->category);
    site_set_args(trace, site, &stats->texts[STAT_FIRST_ARG]);
    p->scratch.len = 0;
    if (metadata->name.at && trace->request->keys & SHAPE_KEYS)
        hlo_add_signature(&p->scratch, metadata->name,
                          trace_text(trace, stats->texts[STAT_OUTPUT_SHAPE]));
    if (p->scratch.len > 0)
        site_set(trace, site, KEY_SIGNATURE, buf_str(&p->scratch));
}

static void label_scope(struct plane *p, struct site *site, const struct site_stats *stats) {
    struct trace *trace = p->trace;
    bool is_known = str_find(p->name, "/host:") || str_find(p->name, "/device:GPU:") ||
                    str_find(p->name, "/device:TPU:");
    if (is_known && !is_derived(&p->line)) {
        xla_label(trace, site,
                  &(struct xla_stats){.step_num = trace_text(trace, stats->texts[STAT_STEP]),
                                      .has_correlation = set_has(stats->found, STAT_CORRELATION),
                                      .moves_memory = set_has(stats->found, STAT_MEMORY_DETAILS),
                                      .hlo_op = trace_text(trace, stats->texts[STAT_HLO_OP]),
                                      .tf_op = trace_text(trace, stats->texts[STAT_TF_OP])});
    } else {
        site->scope = SCOPE_OTHER;
    }
    site->track = trace_track_of(trace, site, false);
}

static uint32_t find_site(struct plane *p, struct metadata *metadata,
                          const struct site_stats *stats) {
    if (metadata->latest_line == p->line.number &&
        memcmp(&metadata->latest_stats, stats, sizeof *stats) == 0)
        return metadata->latest_site;
    struct {
        uint32_t plane, line, metadata;
        struct site_stats stats;
    } identity = {p->space->planes, p->line.number, (uint32_t)(metadata - p->metadata.at), *stats};
    struct site *site =
        trace_find_site(p->trace, SITES_OF_READER, BYTES_OF(identity), &metadata->latest_site);
    if (site) {
        label_line(p, site);
        label_op(p, site, metadata, stats);
        label_scope(p, site, stats);
    }
    metadata->latest_line = p->line.number;
    metadata->latest_stats = *stats;
    return metadata->latest_site;
}

static int64_t nearest_nanosecond(uint64_t field) {
    int64_t picoseconds = (int64_t)field;
    return picoseconds / 1000 + picoseconds % 1000 / 500;
}

static void add_span(struct plane *p, struct span span, struct metadata *metadata,
                     struct str its_stats) {
    struct trace *trace = p->trace;
    struct stats stats = metadata->stats;
    for (struct field f; wire_take(&its_stats, &f);)
        if (f.tag == EVENT_STAT)
            stats_add(&stats, &p->stat_names, f.bytes);
    span.site = find_site(p, metadata, &stats.of_site);
    const struct site *site = span_site(trace, &span);
    if (stats.correlation != NO_NUMBER)
        span_set_number(trace, &span, NUMBER_CORRELATION, stats.correlation);
    if (stats.bytes != NO_NUMBER && site->scope == SCOPE_DEVICE)
        span_set_number(trace, &span, NUMBER_BYTES, stats.bytes);
    if (stats.flops != NO_NUMBER && site->scope == SCOPE_DEVICE)
        span_set_number(trace, &span, NUMBER_FLOPS, stats.flops);
    span_list *spans = &trace->tracks.at[site->track].spans;
    vec_push(spans, span);
}

static void add_event(struct plane *p, struct str message) {
    struct span span = {.place = records_place(p->space->records, message.at)};
    uint64_t id = 0;
    struct str its_stats = STR_NULL, rest = message;
    for (struct field f; wire_take(&rest, &f); message = rest)
        switch (f.tag) {
        case EVENT_METADATA_ID: id = f.number; break;
        case EVENT_OFFSET_PS: span.start = nearest_nanosecond(f.number); break;
        case EVENT_DURATION_PS: span.duration = nearest_nanosecond(f.number); break;
        case EVENT_STAT: its_stats = its_stats.at ? its_stats : message; break;
        case EVENT_OCCURRENCES: p->space->aggregated++; return;
        default: break;
        }
    if (rest.len > 0)
        trace_warn(p->trace, WARN_BAD_EVENT, span.place, "skipped a malformed event");
    else if (span.duration < 0 || !span_shift(&span, p->line.start))
        trace_warn(p->trace, WARN_BAD_EVENT, span.place, "skipped an event with impossible times");
    else
        add_span(p, span, find_metadata(p, id), its_stats);
}

static void add_line(struct plane *p, const struct field *line) {
    p->line = (struct line){.number = p->line.number + 1};
    struct str rest = line->bytes, display_name = STR_NULL;
    for (struct field f; wire_take(&rest, &f);)
        switch (f.tag) {
        case LINE_ID: p->line.id = (int64_t)f.number; break;
        case LINE_NAME: p->line.name = f.bytes; break;
        case LINE_DISPLAY_NAME: display_name = f.bytes; break;
        case LINE_START_NS: p->line.start = (int64_t)f.number; break;
        default: break;
        }
    if (rest.len > 0 && field_is_whole(line))
        records_give_up(p->space->records, rest.at);
    if (display_name.len > 0)
        p->line.name = display_name;
    rest = line->bytes;
    for (struct field f; !failed(p->trace->err) && wire_take(&rest, &f);) {
        if (f.tag == LINE_EVENT)
            add_event(p, f.bytes);
        if (failed(p->trace->err))
            error_locate(p->trace->err, "byte %" PRIu64,
                         records_place(p->space->records, f.bytes.at));
    }
}

/* Adds the value of the plane's stat with that name, after `lead`. */
static void add_plane_stat(struct plane *p, struct str plane, const char *name, const char *lead) {
    for (struct field f; wire_take(&plane, &f);)
        if (f.tag == PLANE_STAT && str_is(stat_name(&p->stat_names, f.bytes), name)) {
            buf_puts(&p->scratch, lead);
            buf_add(&p->scratch, stat_value(&p->stat_names, f.bytes));
            return;
        }
}

static void note_model(struct plane *p, struct str plane) {
    p->scratch.len = 0;
    add_plane_stat(p, plane, "device_type_string", "");
    add_plane_stat(p, plane, "device_vendor", " ");
    add_plane_stat(p, plane, "compute_cap_major", " compute capability ");
    add_plane_stat(p, plane, "compute_cap_minor", ".");
    if (p->scratch.len > 0)
        intern(&p->space->models, str_trim(buf_str(&p->scratch)));
}

static void read_maps(struct plane *p, struct str plane) {
    struct str rest = plane;
    for (struct field f; wire_take(&rest, &f);)
        if (f.tag == PLANE_STAT_METADATA)
            stat_names_add(&p->stat_names, wire_find(f.bytes, MAP_KEY).number,
                           wire_find(f.bytes, MAP_VALUE).bytes);
    rest = plane;
    for (struct field f; wire_take(&rest, &f);)
        if (f.tag == PLANE_EVENT_METADATA)
            add_metadata(p, wire_find(f.bytes, MAP_KEY).number,
                         wire_find(f.bytes, MAP_VALUE).bytes);
}

/* Where a plane that is whole stops making sense, or NULL. */
static const char *find_damage(struct str plane) {
    for (struct field f; wire_take(&plane, &f);) {
        bool is_entry = f.tag == PLANE_EVENT_METADATA || f.tag == PLANE_STAT_METADATA;
        if (!is_entry)
            continue;
        if (!wire_is_message(f.bytes) || !wire_is_message(wire_find(f.bytes, MAP_VALUE).bytes))
            return f.bytes.at;
    }
    return plane.len > 0 ? plane.at : NULL;
}

void xspace_add_plane(struct xspace *space, const struct field *record) {
    struct str rest = record->bytes;
    const char *damage = field_is_whole(record) ? find_damage(rest) : NULL;
    if (damage) {
        records_give_up(space->records, damage);
        return;
    }
    space->planes++;
    struct plane p = {space, space->trace, wire_find(rest, PLANE_NAME).bytes,
                      .stat_names = {space->trace, &space->arg_names}};
    if (!p.name.at)
        p.name = str_of("");
    if (!str_is(p.name, "/host:metadata")) /* the compiled programs, which have no events */
        read_maps(&p, rest);
    note_model(&p, rest);
    for (struct field f; !failed(p.trace->err) && wire_take_remains(&rest, &f);)
        if (f.tag == PLANE_LINE)
            add_line(&p, &f);
    stat_names_free(&p.stat_names);
    vec_free(&p.metadata);
    id_map_free(&p.metadata_index);
    vec_free(&p.scratch);
}
