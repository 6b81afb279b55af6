/* When each device of a trace was busy, over all its streams, and with which kind of work. */
#pragma once

#include "base/intervals.h"
#include "stats/timeline/runs.h"
#include "trace/kind.h"

/* A set of instants that can say how much of it lies in any interval. */
struct coverage {
    interval_list intervals;
    VEC(int64_t) before; /* the length of all intervals before each */
};

struct device {
    uint32_t recording;  /* each process that has runs of its own sees its devices for itself */
    uint32_t rank, name; /* strings of the trace, or 0 */
    /* Once finished, each holds the instants of its kind and of the kinds before it. */
    struct coverage up_to[KIND_COUNT];
    /* Until then: the collectives and copies that are nested in a compute span, such as a TPU's
     * `while`. That span waits for them, and so does not hide them. */
    interval_list pauses;
};

struct device_site {
    uint32_t device; /* an index */
    enum kind kind;
};

struct devices {
    VEC(struct device) all;
    struct device_site *of_sites; /* of use only for those of the device scope */
};

void devices_init(struct devices *devices, const struct trace *trace, const struct runs *runs);
/* Track by track, and each in the order of starts. */
void devices_add(struct devices *devices, const struct track *track, const struct span *span);
/* Call it once, after the last span and before coverage_between(). */
void devices_finish(struct devices *devices);
void devices_free(struct devices *devices);

static inline const struct coverage *device_busy(const struct device *device) {
    return &device->up_to[KIND_COUNT - 1];
}

int64_t coverage_between(const struct coverage *coverage, int64_t from, int64_t to);
