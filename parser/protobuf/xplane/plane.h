/* One XPlane: the lines of events of a host or a device, and then the maps that name them. */
#pragma once

#include "parser/protobuf/records.h"

enum { PLANE_ID = WIRE_VARINT(1), PLANE_NAME = WIRE_BYTES(2) };

/* What the planes of a file have in common. Zero it and set the first two. */
struct xspace {
    struct trace *trace;
    const struct records *records;
    uint32_t planes;     /* so far */
    uint64_t aggregated; /* events that stand for several calls, and have no start */
    struct interner arg_names, models;
};

/* `record` is the latest, and may be cut. */
void xspace_add_plane(struct xspace *space, const struct field *record);
