/* Perfetto's tracks, here called lanes to tell them from the trace's own. A lane may be described
 * after its events, so its sites learn their thread and scope only at the end. */
#pragma once

#include "base/id_map.h"
#include "parser/protobuf/perfetto/pairing.h"

#define NO_ID (-1)

struct lane {
    uint64_t uuid, parent;
    int64_t pid, tid;          /* each may be NO_ID */
    uint32_t name;             /* a string; a thread's or process's, if it is one */
    uint32_t track;            /* 1 + the trace's track that takes its spans; 0 before the first */
    struct id_map begin_sites; /* of its plain slices, by their name and category: 1 + a site */
    uint32_t end_site;         /* likewise; 0 before the first */
    struct pairing pairing;
    bool pairs_in_file_order;
};

/* A site that waits for its labels. */
struct lane_site {
    uint32_t site, lane;
    bool is_of_rocprof;
    uint32_t agent; /* a string: what rocprofv3 calls the device */
};

/* Zero it and set `trace`. */
struct lane_table {
    struct trace *trace;
    VEC(struct lane) all;
    struct id_map index;                       /* by uuid: 1 + an index into `all` */
    struct id_map thread_names, process_names; /* by tid and pid: a string */
    struct id_map threads;                     /* by tid: 1 + a site of that thread */
    VEC(struct lane_site) sites;
};

/* The lane is made if need be. */
uint32_t lane_index(struct lane_table *lanes, uint64_t uuid);

/* The lane of a thread that has no descriptor. */
uint32_t lane_of_thread(struct lane_table *lanes, int64_t pid, int64_t tid);
/* The trace's track for its spans. */
uint32_t lane_track(struct lane_table *lanes, uint32_t index);
/* Its own pid or an ancestor's, as far as is known yet; else NO_ID. */
int64_t lane_process(const struct lane_table *lanes, uint32_t index);

/* Take in a TrackDescriptor, and a ProcessTree. */
void lanes_add_descriptor(struct lane_table *lanes, struct str descriptor);
void lanes_add_process_tree(struct lane_table *lanes, struct str tree);

/* Labels the sites that wait, and pairs their markers. trace_regroup() must follow. */
void lanes_finish(struct lane_table *lanes);
/* Gives every site the names of its thread and process, unless it has them. atrace's sites, which
 * know a thread only by its id, join the thread of a lane that has the same. */
void lanes_name_sites(struct lane_table *lanes);
void lanes_free(struct lane_table *lanes);
