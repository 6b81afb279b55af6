#include "parser/protobuf/perfetto/tracks.h"

#include <inttypes.h>

#include "parser/lanes.h"
#include "parser/protobuf/wire.h"

enum {
    TRACK_UUID = WIRE_VARINT(1),
    TRACK_NAME = WIRE_BYTES(2),
    TRACK_PROCESS = WIRE_BYTES(3),
    TRACK_THREAD = WIRE_BYTES(4),
    TRACK_PARENT = WIRE_VARINT(5),
    TRACK_STATIC_NAME = WIRE_BYTES(10),
    TRACK_ATRACE_NAME = WIRE_BYTES(13),

    PROCESS_PID = WIRE_VARINT(1),
    PROCESS_NAME = WIRE_BYTES(6),
    THREAD_PID = WIRE_VARINT(1),
    THREAD_TID = WIRE_VARINT(2),
    THREAD_NAME = WIRE_BYTES(5),

    TREE_PROCESS = WIRE_BYTES(1),
    TREE_THREAD = WIRE_BYTES(2),
    TREE_ID = WIRE_VARINT(1),
    TREE_THREAD_NAME = WIRE_BYTES(2),
    TREE_COMMAND_WORD = WIRE_BYTES(3),
};

enum { MAX_ANCESTORS = 64 }; /* parents may form a circle */

uint32_t lane_index(struct lane_table *lanes, uint64_t uuid) {
    uint32_t number = id_map_get(&lanes->index, uuid);
    if (number != 0)
        return number - 1;
    vec_push(&lanes->all, (struct lane){.uuid = uuid, .pid = NO_ID, .tid = NO_ID});
    id_map_set(&lanes->index, uuid, (uint32_t)lanes->all.len);
    return (uint32_t)lanes->all.len - 1;
}

uint32_t lane_of_thread(struct lane_table *lanes, int64_t pid, int64_t tid) {
    int64_t ids[] = {pid, tid};
    uint32_t index = lane_index(lanes, hash_bytes(BYTES_OF(ids), 0));
    lanes->all.at[index].pid = pid;
    lanes->all.at[index].tid = tid;
    return index;
}

uint32_t lane_track(struct lane_table *lanes, uint32_t index) {
    struct lane *lane = &lanes->all.at[index];
    if (lane->track == 0) {
        uint32_t stand_in = trace_printf(lanes->trace, "track %" PRIu64, lane->uuid);
        lane->track = 1 + trace_track(lanes->trace, stand_in, SCOPE_HOST, false);
    }
    return lane->track - 1;
}

int64_t lane_process(const struct lane_table *lanes, uint32_t index) {
    const struct lane *lane = &lanes->all.at[index];
    for (int i = 0; i < MAX_ANCESTORS && lane->pid == NO_ID; i++) {
        uint32_t parent = id_map_get(&lanes->index, lane->parent);
        if (parent == 0)
            break;
        lane = &lanes->all.at[parent - 1];
    }
    return lane->pid;
}

/* 0 for an empty name. */
static uint32_t name_of(struct lane_table *lanes, struct str text) {
    return text.len > 0 ? trace_string(lanes->trace, text) : 0;
}

void lanes_add_descriptor(struct lane_table *lanes, struct str descriptor) {
    uint32_t index = lane_index(lanes, wire_find(descriptor, TRACK_UUID).number);
    struct lane *lane = &lanes->all.at[index];
    for (struct field f; wire_take(&descriptor, &f);) {
        uint32_t name = 0;
        switch (f.tag) {
        case TRACK_PARENT: lane->parent = f.number; break;
        case TRACK_NAME:
        case TRACK_STATIC_NAME:
        case TRACK_ATRACE_NAME: name = name_of(lanes, f.bytes); break;
        case TRACK_PROCESS:
            lane->pid = (uint32_t)wire_find(f.bytes, PROCESS_PID).number;
            name = name_of(lanes, wire_find(f.bytes, PROCESS_NAME).bytes);
            id_map_set(&lanes->process_names, (uint64_t)lane->pid, name);
            break;
        case TRACK_THREAD:
            lane->pid = (uint32_t)wire_find(f.bytes, THREAD_PID).number;
            lane->tid = (int64_t)(wire_find(f.bytes, THREAD_TID).number & INT64_MAX);
            name = name_of(lanes, wire_find(f.bytes, THREAD_NAME).bytes);
            break;
        default: break;
        }
        if (name != 0)
            lane->name = name;
    }
}

static struct str first_command_word(struct str process) {
    for (struct field f; wire_take(&process, &f);)
        if (f.tag == TREE_COMMAND_WORD)
            return f.bytes;
    return STR_NULL;
}

void lanes_add_process_tree(struct lane_table *lanes, struct str tree) {
    for (struct field f; wire_take(&tree, &f);) {
        uint64_t id = wire_find(f.bytes, TREE_ID).number;
        if (f.tag == TREE_PROCESS)
            id_map_set(&lanes->process_names, id, name_of(lanes, first_command_word(f.bytes)));
        else if (f.tag == TREE_THREAD)
            id_map_set(&lanes->thread_names, id,
                       name_of(lanes, wire_find(f.bytes, TREE_THREAD_NAME).bytes));
    }
}

/* rocprofv3 describes only its main thread. The others are plain tracks, "THREAD 2 (4711)". */
static int64_t rocprof_thread(struct str lane_name) {
    int64_t tid;
    bool is_thread = str_starts(lane_name, "THREAD ") && str_strip_suffix(&lane_name, ")");
    return is_thread && decimal_count(str_take_last_digits(&lane_name), &tid) ? tid : NO_ID;
}

/* The agent is "Agent-2" or "GPU-0". A queue's lane names it too: "COMPUTE Agent [2] QUEUE [0]". */
static struct str rocprof_device(struct str agent, struct str lane_name) {
    struct str number = agent.at ? str_take_last_digits(&agent) : STR_NULL;
    if (number.len == 0 && !str_starts(lane_name, "STREAM")) {
        str_split(&lane_name, '[');
        number = lane_name.at ? str_take_digits(&lane_name) : STR_NULL;
    }
    return number.len > 0 ? number : str_of("0");
}

static void label_rocprof(struct trace *trace, struct lane *lane, struct site *site,
                          uint32_t agent) {
    struct str device = rocprof_device(trace_text(trace, agent), trace_text(trace, lane->name));
    site->annotates = str_is(trace_text(trace, site->category), "marker_api");
    site->job = site->process;
    label_lane(trace, site, LANES_ROCPROF, device);
    /* The work of a stream may overlap, but each end is written straight after its start. */
    lane->pairs_in_file_order |= site->scope == SCOPE_DEVICE;
}

static void label(struct lane_table *lanes, const struct lane_site *waiting) {
    struct trace *trace = lanes->trace;
    struct site *site = &trace->sites.at[waiting->site];
    struct lane *lane = &lanes->all.at[waiting->lane];
    int64_t pid = lane_process(lanes, waiting->lane), tid = lane->tid;
    if (waiting->is_of_rocprof && tid == NO_ID)
        tid = rocprof_thread(trace_text(trace, lane->name));
    if (pid != NO_ID)
        site->process = trace_printf(trace, "%" PRId64, pid);
    if (tid != NO_ID) {
        site->thread = trace_printf(trace, "%" PRId64 "/%" PRId64, MAX(pid, 0), tid);
        site->thread_name = lane->name;
        id_map_set(&lanes->threads, (uint64_t)tid, waiting->site + 1);
    } else {
        /* Lanes may share a name, and only the slices of one lane lie inside each other. */
        site->nests = site->scope == SCOPE_HOST && !waiting->is_of_rocprof;
        if (site->nests)
            site_set_key(trace, site, KEY_LANE, trace->tracks.at[site->track].thread);
        site->scope = SCOPE_ASYNC;
        site->thread = lane->name != 0 ? lane->name : trace_printf(trace, "(unnamed)");
    }
    if (waiting->is_of_rocprof)
        label_rocprof(trace, lane, site, waiting->agent);
}

void lanes_finish(struct lane_table *lanes) {
    struct trace *trace = lanes->trace;
    vec_each (waiting, &lanes->sites)
        label(lanes, waiting);
    struct matcher matcher = {.trace = trace};
    vec_each (lane, &lanes->all) {
        if (lane->track == 0)
            continue;
        const span_list *markers = &lane->pairing.waiting;
        matcher.file_order = lane->pairs_in_file_order;
        matcher.async = markers->len > 0 && span_site(trace, markers->at)->scope == SCOPE_ASYNC;
        trace->tracks.at[lane->track - 1].spans = pairing_finish(&lane->pairing, &matcher);
    }
    matcher_free(&matcher);
}

static uint32_t by_id(const struct id_map *names, struct str text) {
    int64_t id;
    return text.at && decimal_count(text, &id) ? id_map_get(names, (uint64_t)id) : 0;
}

void lanes_name_sites(struct lane_table *lanes) {
    vec_each (site, &lanes->trace->sites) {
        uint32_t twin = by_id(&lanes->threads, trace_text(lanes->trace, site->thread));
        if (twin != 0 && site->scope == SCOPE_HOST) {
            site->thread = lanes->trace->sites.at[twin - 1].thread;
            site->thread_name = lanes->trace->sites.at[twin - 1].thread_name;
        }
        struct str thread = trace_text(lanes->trace, site->thread);
        if (site->thread_name == 0 && thread.at)
            site->thread_name = by_id(&lanes->thread_names, str_split_last(&thread, '/'));
        site->process_name = by_id(&lanes->process_names, trace_text(lanes->trace, site->process));
    }
}

void lanes_free(struct lane_table *lanes) {
    vec_each (lane, &lanes->all) {
        id_map_free(&lane->begin_sites);
        pairing_free(&lane->pairing);
    }
    vec_free(&lanes->all);
    id_map_free(&lanes->index);
    id_map_free(&lanes->threads);
    id_map_free(&lanes->thread_names);
    id_map_free(&lanes->process_names);
    vec_free(&lanes->sites);
}
