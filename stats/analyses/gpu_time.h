/* What each device did in each run, and why it stood idle. docs/gpu.md defines the figures. */
#pragma once

#include "base/vec.h"
#include "stats/query.h"
#include "stats/timeline/devices.h"
#include "stats/timeline/idle.h"

/* The four after the wall time add up to it, and the four after the idle time to that. */
enum gpu_time {
    GPU_WALL,
    GPU_COMPUTE,
    GPU_EXPOSED_COMMUNICATION,
    GPU_EXPOSED_MEMORY,
    GPU_IDLE,
    GPU_IDLE_HOST,
    GPU_IDLE_LAUNCH,
    GPU_IDLE_QUEUED,
    GPU_IDLE_UNKNOWN,
    GPU_TIME_COUNT,
};

/* One device's share of one run. Run 0 is all that lies in no run's window. */
struct gpu_window {
    uint32_t origin, run;
    uint32_t rank, device; /* strings, or 0 */
    int64_t time[GPU_TIME_COUNT];
};

/* How long devices waited in one run while their launching thread was in an op, or in none. */
struct host_wait {
    uint32_t origin, run, op;
    int64_t time;
};

struct gpu_settings {
    bool finds_causes;  /* of the idle time */
    bool times_runs;    /* it sees all device spans, and so sets the origins' `window_lengths` */
    bool keeps_details; /* for gpu_take_details() */
};

/* Of the runs that the query selects, in the order of the origins. */
struct gpu_times {
    struct gpu_settings settings;
    VEC(struct gpu_window) windows;
    VEC(struct host_wait) waits;
    uint64_t left_out; /* spans that filters took from devices which still have others */
    struct slow_launch slowest_launch;
    /* Of the inputs without runs: how long the host worked before, with and after the devices. */
    double host_before, with_devices, host_after;
};

/* Its state starts with a struct gpu_times. */
extern const struct analysis gpu_analysis;

/* Runs it on a new selection of device spans: those that the user's filters keep, or else all that
 * start between --from and --to. */
void gpu_add(struct query *query, bool is_filtered, bool finds_causes);
/* The same without filters, and it keeps the details. Returns the selection. */
size_t gpu_add_with_details(struct query *query);

struct device_detail {
    interval_list windows;     /* by run, from 0 */
    interval_list hosts_fault; /* the idle time that is not `idle_queued` or `idle_unknown` */
    bool has_launches;
};

struct gpu_details {
    struct devices devices;
    struct device_detail *of_devices;
};

/* Of the input in hand, for an analysis that runs after it on the same selection, in its `end`. */
struct gpu_details gpu_take_details(const struct fold *fold);
void gpu_details_free(struct gpu_details *details);
