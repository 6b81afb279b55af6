/* TrackEvents, which Chromium, rocprofv3 and every other user of Perfetto's SDK write. */
#pragma once

#include "parser/protobuf/perfetto/annotations.h"
#include "parser/protobuf/perfetto/clocks.h"
#include "parser/protobuf/perfetto/tracks.h"

struct track_events {
    struct trace *trace;
    struct lane_table lanes;
    struct wanted_args args;
    struct clocks clocks;
    struct id_map rocprof_categories; /* a set of strings */
    bool wants_args;
    struct buf scratch;
    uint32_t latest_lane; /* of the event before, if there was one */
};

/* What an event takes from its packet. */
struct envelope {
    const struct sequence *sequence;
    int64_t time; /* NO_NUMBER if it has none that can be used */
    uint64_t place;
};

void track_events_init(struct track_events *events, struct trace *trace);
/* An event that begins or ends no span is ignored. */
void track_events_add(struct track_events *events, const struct envelope *envelope,
                      struct str message);
/* Pairs the markers. trace_regroup() must follow. */
void track_events_finish(struct track_events *events);
void track_events_free(struct track_events *events);
