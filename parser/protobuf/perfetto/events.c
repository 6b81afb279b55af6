#include "parser/protobuf/perfetto/events.h"

#include "parser/protobuf/wire.h"

enum {
    EVENT_CATEGORY_ID = WIRE_VARINT(3),
    EVENT_ANNOTATION = WIRE_BYTES(4),
    EVENT_LEGACY = WIRE_BYTES(6),
    EVENT_TYPE = WIRE_VARINT(9),
    EVENT_NAME_ID = WIRE_VARINT(10),
    EVENT_TRACK = WIRE_VARINT(11),
    EVENT_TIME_US = WIRE_VARINT(16),
    EVENT_CATEGORY = WIRE_BYTES(22),
    EVENT_NAME = WIRE_BYTES(23),

    LEGACY_NAME_ID = WIRE_VARINT(1),
    LEGACY_PHASE = WIRE_VARINT(2),
    LEGACY_DURATION_US = WIRE_VARINT(3),
    LEGACY_ID = WIRE_VARINT(6),
    LEGACY_ID_SCOPE = WIRE_BYTES(7),
    LEGACY_LOCAL_ID = WIRE_VARINT(10),
    LEGACY_GLOBAL_ID = WIRE_VARINT(11),
    LEGACY_PID = WIRE_VARINT(18),
    LEGACY_TID = WIRE_VARINT(19),
};

enum { SLICE_BEGIN = 1, SLICE_END = 2 };
enum { MAX_CATEGORIES = 512 }; /* bytes of a list; each of its beginnings is kept too */

struct event {
    uint64_t type, uuid;
    uint32_t name, category; /* strings, or 0 */
    int64_t time;
    struct str legacy;
    bool has_annotations;
    bool lacks_name; /* it refers to one that was never interned */
};

/* All that tells one site from another. It has no padding. */
struct identity {
    uint32_t lane, name, category;
    uint32_t phase; /* as in Chrome's JSON */
    uint32_t is_of_rocprof, agent, args[MAX_ARG_KEYS];
};

void track_events_init(struct track_events *events, struct trace *trace) {
    static const char *const of_rocprof[] = {
        "hip_api",       "hsa_api",     "rccl_api",        "marker_api",
        "rocdecode_api", "rocjpeg_api", "kernel_dispatch", "memory_copy",
    };
    *events = (struct track_events){
        .trace = trace,
        .lanes = {.trace = trace},
        .wants_args = trace->request->arg_keys[0] || trace->request->arg_names,
    };
    wanted_args_init(&events->args, trace);
    for (size_t i = 0; i < ARRAY_LEN(of_rocprof); i++)
        id_map_set(&events->rocprof_categories, trace_string(trace, str_of(of_rocprof[i])), true);
}

static uint32_t join_categories(struct track_events *e, uint32_t first, uint32_t second) {
    if (first == 0 || second == 0)
        return first != 0 ? first : second;

    e->scratch.len = 0;
    buf_add(&e->scratch, trace_text(e->trace, first));
    buf_putc(&e->scratch, ',');
    buf_add(&e->scratch, trace_text(e->trace, second));
    return e->scratch.len <= MAX_CATEGORIES ? trace_string(e->trace, buf_str(&e->scratch)) : first;
}

static void look_up_name(const struct sequence *sequence, uint64_t id, struct event *event) {
    event->name = id_map_get(&sequence->interned[INTERNED_NAME], id);
    event->lacks_name = event->name == 0;
}

static int64_t legacy_time(struct track_events *e, uint64_t microseconds) {
    int64_t time;
    bool is_usable = microseconds < DECIMAL_LIMIT / 1000 &&
                     clocks_read(&e->clocks, 0, CLOCK_OF_LEGACY_EVENTS, microseconds * 1000, &time);
    return is_usable ? time : NO_NUMBER;
}

/* False if it is malformed. */
static bool parse(struct track_events *e, const struct sequence *sequence, struct str message,
                  struct event *event) {
    for (struct field f; wire_take(&message, &f);)
        switch (f.tag) {
        case EVENT_TYPE: event->type = f.number; break;
        case EVENT_TRACK: event->uuid = f.number; break;
        case EVENT_NAME: event->name = trace_string(e->trace, f.bytes); break;
        case EVENT_NAME_ID: look_up_name(sequence, f.number, event); break;
        case EVENT_CATEGORY:
            event->category = join_categories(e, event->category, trace_string(e->trace, f.bytes));
            break;
        case EVENT_CATEGORY_ID:
            event->category = join_categories(
                e, event->category, id_map_get(&sequence->interned[INTERNED_CATEGORY], f.number));
            break;
        case EVENT_ANNOTATION: event->has_annotations = true; break;
        case EVENT_LEGACY: event->legacy = f.bytes; break;
        case EVENT_TIME_US: event->time = legacy_time(e, f.number); break;
        default: break;
        }
    return message.len == 0;
}

static bool is_async(uint32_t phase) {
    return phase == 'b' || phase == 'e' || phase == 'S' || phase == 'F';
}

/* 0 unless it begins or ends a span. */
static uint32_t phase_of(const struct event *event) {
    if (event->type == SLICE_BEGIN || event->type == SLICE_END)
        return event->type == SLICE_BEGIN ? 'B' : 'E';
    uint32_t phase = event->type == 0 ? (uint32_t)wire_find(event->legacy, LEGACY_PHASE).number : 0;
    return phase == 'B' || phase == 'E' || phase == 'X' || is_async(phase) ? phase : 0;
}

static void fill_site(struct track_events *e, struct site *site, const struct identity *id) {
    struct trace *trace = e->trace;
    bool is_pop = id->phase == 'E' || id->phase == 'e' || id->phase == 'F';
    site->role = id->phase == 'X' ? ROLE_SPAN : is_pop ? ROLE_POP : ROLE_PUSH;
    struct str name = trace_text(trace, id->name);
    if (name.len > 0 || !is_pop)
        site_name(trace, site, name.len > 0 ? name : str_of("(unnamed)"));
    site->category = id->category;
    site_set_args(e->trace, site, id->args);
    for (size_t i = 0; i < MAX_ARG_KEYS; i++)
        site->amends_push |= is_pop && id->args[i] != 0;
    if (is_async(id->phase)) /* they pair across lanes, so they share a track */
        site->scope = SCOPE_ASYNC;
    site->track = is_async(id->phase) ? trace_track(trace, 0, SCOPE_ASYNC, false)
                                      : lane_track(&e->lanes, id->lane);
}

static uint32_t find_site(struct track_events *e, const struct identity *id) {
    uint32_t index;
    struct site *site = trace_find_site(e->trace, SITES_OF_READER, BYTES_OF(*id), &index);
    if (site) {
        fill_site(e, site, id);
        vec_push(&e->lanes.sites,
                 (struct lane_site){index, id->lane, id->is_of_rocprof, id->agent});
    }
    return index;
}

/* Nearly all events are the begin or the end of a slice, and have no args that matter. */
static uint32_t find_plain_site(struct track_events *e, uint32_t index, uint32_t phase,
                                const struct event *event) {
    struct lane *lane = &e->lanes.all.at[index];
    uint64_t key = (uint64_t)event->name << 32 | event->category;
    uint32_t number = phase == 'E' ? lane->end_site : id_map_get(&lane->begin_sites, key);
    if (number != 0)
        return number - 1;
    uint32_t site = find_site(e, &(struct identity){index, event->name, event->category, phase});
    if (phase == 'E')
        lane->end_site = site + 1;
    else
        id_map_set(&lane->begin_sites, key, site + 1);
    return site;
}

static void add_number(struct trace *trace, struct span *span, enum number which, int64_t value) {
    if (value != NO_NUMBER && set_has(trace->request->numbers, which))
        span_set_number(trace, span, which, value);
}

static void add_args(struct track_events *e, const struct sequence *sequence, struct str message,
                     struct identity *id, struct span *span) {
    struct event_args args =
        event_args_read(&e->args, sequence, message, trace_text(e->trace, id->name));
    memcpy(id->args, args.of_query, sizeof id->args);
    id->is_of_rocprof =
        args.correlation != NO_NUMBER && id_map_get(&e->rocprof_categories, id->category);
    if (!id->is_of_rocprof)
        return;
    id->agent = args.agent;
    add_number(e->trace, span, NUMBER_CORRELATION, args.correlation);
    add_number(e->trace, span, NUMBER_BYTES, args.bytes);
}

/* As in Chrome's JSON, an id holds within a category, or for S and F within a name. */
static int64_t async_id(const struct track_events *e, struct str legacy,
                        const struct identity *id) {
    struct field local = wire_find(legacy, LEGACY_LOCAL_ID);
    uint64_t parts[] = {
        wire_find(legacy, LEGACY_ID).number | wire_find(legacy, LEGACY_GLOBAL_ID).number,
        local.number,
        local.tag != 0 ? (uint64_t)lane_process(&e->lanes, id->lane) : 0,
        id->phase == 'S' || id->phase == 'F' ? id->name : id->category,
    };
    uint64_t scope = hash_bytes(wire_find(legacy, LEGACY_ID_SCOPE).bytes, 0);
    return (int64_t)(hash_bytes(BYTES_OF(parts), scope) / 2);
}

/* Returns what is wrong with it, or NULL. */
static const char *add_legacy(struct track_events *e, struct str legacy, struct identity *id,
                              struct span *span) {
    struct field pid = wire_find(legacy, LEGACY_PID), tid = wire_find(legacy, LEGACY_TID);
    if (tid.tag != 0) {
        int64_t process = pid.tag != 0 ? (uint32_t)pid.number : lane_process(&e->lanes, id->lane);
        id->lane = lane_of_thread(&e->lanes, process, (uint32_t)tid.number);
    }
    if (is_async(id->phase))
        span_set_number(e->trace, span, NUMBER_ASYNC_ID, async_id(e, legacy, id));
    if (id->phase != 'X')
        return NULL;
    uint64_t microseconds = wire_find(legacy, LEGACY_DURATION_US).number;
    if (microseconds >= DECIMAL_LIMIT / 1000)
        return "its duration is out of range";
    span->duration = (int64_t)microseconds * 1000;
    return span_shift(span, 0) ? NULL : "its duration is out of range";
}

/* `with_args` is its message if its args matter. Returns what is wrong with it, or NULL. */
static const char *add_detailed(struct track_events *e, const struct envelope *envelope,
                                struct str with_args, const struct event *event,
                                struct identity id) {
    struct span span = {.start = event->time, .place = envelope->place};
    const char *fault = event->legacy.at ? add_legacy(e, event->legacy, &id, &span) : NULL;
    if (fault)
        return fault;
    if (with_args.at)
        add_args(e, envelope->sequence, with_args, &id, &span);
    span.site = find_site(e, &id);
    const struct site *site = span_site(e->trace, &span);
    struct pairing *pairing = &e->lanes.all.at[id.lane].pairing;
    if (is_async(id.phase))
        vec_push(&e->trace->tracks.at[site->track].spans, span);
    else if (id.phase == 'B')
        pairing_add_begin(pairing, span);
    else if (id.phase == 'E' && !site->amends_push)
        pairing_add_end(pairing, span);
    else
        pairing_add_other(pairing, span);
    return NULL;
}

/* Returns what is wrong with it, or NULL. */
static const char *add_event(struct track_events *e, const struct envelope *envelope,
                             struct str message) {
    const struct sequence *sequence = envelope->sequence;
    struct event event = {.uuid = sequence->default_track, .time = envelope->time};
    if (!parse(e, sequence, message, &event))
        return "it is malformed";
    uint32_t phase = phase_of(&event);
    if (phase == 0)
        return NULL;
    if (event.time == NO_NUMBER)
        return "it has no time on a clock that is known";
    if (event.legacy.at && wire_find(event.legacy, LEGACY_NAME_ID).tag != 0)
        look_up_name(sequence, wire_find(event.legacy, LEGACY_NAME_ID).number, &event);
    if (phase == 'E') /* it closes whatever is open */
        event.name = event.category = 0;
    else if (event.lacks_name)
        trace_warn(e->trace, WARN_REPAIRED, envelope->place, "an event's name is missing");

    if (e->lanes.all.len == 0 || e->lanes.all.at[e->latest_lane].uuid != event.uuid)
        e->latest_lane = lane_index(&e->lanes, event.uuid);
    uint32_t lane = e->latest_lane;
    bool args_matter = event.has_annotations &&
                       (e->wants_args || id_map_get(&e->rocprof_categories, event.category));
    if (args_matter || event.legacy.at)
        return add_detailed(e, envelope, args_matter ? message : STR_NULL, &event,
                            (struct identity){lane, event.name, event.category, phase});
    struct span marker = {event.time, 0, envelope->place, find_plain_site(e, lane, phase, &event)};
    if (phase == 'B')
        pairing_add_begin(&e->lanes.all.at[lane].pairing, marker);
    else
        pairing_add_end(&e->lanes.all.at[lane].pairing, marker);
    return NULL;
}

/* Inlined under the reader's many conditions, it would be taken for cold, and compiled for size. */
__attribute__((noinline)) void
track_events_add(struct track_events *events, const struct envelope *envelope, struct str message) {
    const char *fault = add_event(events, envelope, message);
    if (fault)
        trace_warn(events->trace, WARN_BAD_EVENT, envelope->place, "skipped an event: %s", fault);
}

void track_events_finish(struct track_events *events) {
    struct trace *trace = events->trace;
    lanes_finish(&events->lanes);
    uint32_t by_id = trace_track(trace, 0, SCOPE_ASYNC, false);
    struct matcher matcher = {.trace = trace};
    match_markers(&matcher, &trace->tracks.at[by_id].spans, SCOPE_ASYNC);
    matcher_free(&matcher);
    origin_note_list(trace->origins.at, FACT_DETAIL, "args", &events->args.names_seen);
}

void track_events_free(struct track_events *events) {
    lanes_free(&events->lanes);
    wanted_args_free(&events->args);
    clocks_free(&events->clocks);
    id_map_free(&events->rocprof_categories);
    vec_free(&events->scratch);
}
