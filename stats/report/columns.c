#include "stats/report/columns.h"

#include <stdio.h>

#include "base/decimal.h"
#include "stats/analyses/bytes.h"
#include "stats/analyses/exposed.h"
#include "stats/analyses/flops.h"
#include "stats/analyses/gpu_column.h"
#include "stats/analyses/measures.h"
#include "stats/analyses/net_memory.h"
#include "stats/analyses/peak.h"
#include "stats/report/per_run.h"
#include "stats/series.h"

static struct cell over_all_runs(const struct figures *f, unsigned measure) {
    return sums_has(f->sums, measure) ? integer_cell(sums_value(f->sums, measure)) : NULL_CELL;
}

static struct cell measured(const struct figures *f, unsigned measure) {
    bool is_per_run = f->per_run && set_has(f->per_run->measures, measure);
    if (is_per_run && sums_has(f->sums, measure))
        return real_cell(per_run_value(f, measure));
    return over_all_runs(f, measure);
}

static struct cell per_call(const struct figures *f, unsigned measure) {
    double calls = cell_number(over_all_runs(f, MEASURE_CALLS));
    if (calls == 0 || !sums_has(f->sums, measure))
        return NULL_CELL;
    return real_cell((double)sums_value(f->sums, measure) / calls);
}

/* The measure after an amount is its time. */
static struct cell rate(const struct figures *f, unsigned amount) {
    assert(amount == MEASURE_TIMED_FLOPS || amount == MEASURE_TIMED_BYTES ||
           amount == MEASURE_AT_PEAK);
    double time = cell_number(over_all_runs(f, amount + 1));
    if (time == 0 || !sums_has(f->sums, amount))
        return NULL_CELL;
    return real_cell((double)sums_value(f->sums, amount) * 1e9 / time);
}

static struct cell share_of_peak(const struct figures *f, unsigned amount) {
    struct cell picoseconds_per_second = rate(f, amount);
    return picoseconds_per_second.type == CELL_NULL ? NULL_CELL
                                                    : real_cell(picoseconds_per_second.real / 1e10);
}

static struct cell share(const struct figures *f, MAYBE_UNUSED unsigned which) {
    return real_cell(f->share);
}

static struct cell running_share(const struct figures *f, MAYBE_UNUSED unsigned which) {
    return real_cell(f->running_share);
}

static struct cell deviation(const struct figures *f, MAYBE_UNUSED unsigned which) {
    if (f->sums->has_summaries || sums_value(f->sums, MEASURE_CALLS) < 2)
        return NULL_CELL;
    return real_cell(sums_deviation(f->sums));
}

static struct cell percentile(const struct figures *f, unsigned millionths) {
    duration_list *durations = &sums_extras(f->sums)->durations;
    if (f->sums->has_summaries || durations->len == 0)
        return NULL_CELL;
    return integer_cell(values_percentile(durations->at, durations->len, millionths));
}

/* clang-format off */
static const struct column flop_rate_parts[] = {
    {{"timed_flops", "Timed FLOPs", "", AS_FLOPS}, measured, MEASURE_TIMED_FLOPS},
    {{"flops_time", "Their time", "", AS_TIME}, measured, MEASURE_FLOPS_TIME},
};

static const struct column peak_parts[] = {
    {{"at_peak_ps", "At the peak", "", AS_COUNT}, measured, MEASURE_AT_PEAK},
    {{"peak_time", "Their time", "", AS_TIME}, measured, MEASURE_PEAK_TIME},
};

static const struct column byte_rate_parts[] = {
    {{"timed_bytes", "Timed bytes", "", AS_BYTES}, measured, MEASURE_TIMED_BYTES},
    {{"bytes_time", "Their time", "", AS_TIME}, measured, MEASURE_BYTES_TIME},
};


static const struct column columns[] = {
    {{"count", "Calls", "how many calls", AS_COUNT, .gives_way = 8},
     measured, MEASURE_CALLS, .text_position = -1, .alias = "calls"}, /* as Paddle has it */
    {{"total", "Total", "the sum of the calls' durations", AS_TIME, .gives_way = 7},
     measured, MEASURE_TOTAL, .text_position = -2},
    {{"self", "Self", "the calls' time outside their children", AS_TIME, .gives_way = 9},
     measured, MEASURE_SELF, .text_position = -3},
    {{"avg", "Avg", "total / count", AS_TIME, .gives_way = 6}, per_call, MEASURE_TOTAL, .alias = "ave"},
    {{"min", "Min", "the shortest call", AS_TIME, .gives_way = 1}, measured, MEASURE_MIN},
    {{"max", "Max", "the longest call", AS_TIME, .gives_way = 5}, measured, MEASURE_MAX},
    {{"percent", "Self%", "the share of the table's self time", AS_SHARE},
     share, .text_position = -5, .follows_weight = true},
    {{"cum_percent", "Cum%", "the running sum of percent", AS_SHARE, .is_running = true, .gives_way = 2},
     running_share, .text_position = -4, .follows_weight = true},

    {{"stddev", "Stddev", "the sample standard deviation", AS_TIME}, deviation, 0, SHOW_ON_REQUEST, &squares_analysis},
    {{"p50", "P50", "the median call; any percentile will do, such as p95 or p99.9", AS_TIME},
     percentile, 50 * ONE_PERCENT, SHOW_ON_REQUEST, &durations_analysis},
    {{"p90", "P90", "the 90th percentile", AS_TIME}, percentile, 90 * ONE_PERCENT, SHOW_ON_REQUEST, &durations_analysis},
    {{"p99", "P99", "the 99th percentile", AS_TIME}, percentile, 99 * ONE_PERCENT, SHOW_ON_REQUEST, &durations_analysis},
    {{"outer", "Outer", "total without calls inside a call of the same op or row", AS_TIME},
     measured, MEASURE_OUTER, SHOW_ON_REQUEST, &outer_analysis},
    {{"bytes", "Bytes", "the size of the tensors, or what a device span moves", AS_BYTES},
     measured, MEASURE_BYTES, SHOW_ON_REQUEST, &bytes_analysis},
    {{"bytes_per_s", "Bytes/s", "over the calls that have both bytes and a time", AS_BYTE_RATE},
     rate, MEASURE_TIMED_BYTES, SHOW_ON_REQUEST, &byte_rate_analysis, .parts = byte_rate_parts,
     .needs = NEEDS_SIZES},
    {{"flops", "FLOPs", "of matrix products, convolutions and attention", AS_FLOPS},
     measured, MEASURE_FLOPS, SHOW_ON_REQUEST, &flops_analysis, .needs = NEEDS_SHAPES},
    {{"flops_per_s", "FLOP/s", "over the calls that have both FLOPs and a time", AS_FLOP_RATE},
     rate, MEASURE_TIMED_FLOPS, SHOW_ON_REQUEST, &flops_analysis, .parts = flop_rate_parts, .needs = NEEDS_SHAPES},
    {{"peak_percent", "Peak%", "flops_per_s as a share of the device's peak", AS_SHARE},
     share_of_peak, MEASURE_AT_PEAK, SHOW_ON_REQUEST, &peak_analysis, .parts = peak_parts, .needs = NEEDS_PEAK},
    {{"exposed", "Exposed", "of a device span, the time that nothing more useful hides", AS_TIME},
     measured, MEASURE_EXPOSED, SHOW_ON_REQUEST, &exposed_analysis, .needs = NEEDS_DEVICES},

    {{"forward", "Forward", "Stan: time in the forward pass", AS_TIME},
     measured, MEASURE_FORWARD, SHOW_IF_KNOWN},
    {{"reverse", "Reverse", "Stan: time in the reverse pass", AS_TIME},
     measured, MEASURE_REVERSE, SHOW_IF_KNOWN},
    {{"chain_stack", "Chain", "Stan: entries on the chaining autodiff stack", AS_COUNT, .gives_way = 3},
     measured, MEASURE_CHAIN_STACK, SHOW_IF_KNOWN},
    {{"no_chain_stack", "No-chain", "Stan: entries on the other autodiff stack", AS_COUNT, .gives_way = 3},
     measured, MEASURE_NO_CHAIN_STACK, SHOW_IF_KNOWN},
    {{"cpu", "CPU", "Paddle: the CPU's part of total", AS_TIME}, measured, MEASURE_CPU, SHOW_IF_KNOWN},
    {{"gpu", "GPU", "the time of the device spans under it, each counted once", AS_TIME},
     measured, MEASURE_GPU, SHOW_IF_KNOWN, &gpu_column_analysis, .needs = NEEDS_DEVICES},
    {{"memory", "Memory", "the bytes that its calls took on the CPU, less those they freed", AS_BYTES},
     measured, MEASURE_MEMORY, SHOW_IF_KNOWN, &net_memory_analysis, .needs = NEEDS_ALLOCATIONS},
    {{"device_memory", "Device memory", "the same on devices", AS_BYTES},
     measured, MEASURE_DEVICE_MEMORY, SHOW_ON_REQUEST, &net_memory_analysis, .needs = NEEDS_ALLOCATIONS},
    {{0}},
};
/* clang-format on */

/* Columns are told apart by their addresses, so each of these is made once and kept. */
struct percentile_column {
    struct column column;
    char name[16], title[16];
    struct percentile_column *earlier;
};

static const struct column *percentile_named(struct str name) {
    static struct percentile_column *latest;
    int64_t millionths;
    str_strip_suffix(&name, "_ns");
    if (name.len < 2 || name.len > strlen("p99.9999") || !str_strip_prefix(&name, "p"))
        return NULL;
    if (!is_digit(name.at[0]) || !decimal_read(name, PERCENT_DECIMALS, &millionths) ||
        millionths > 100 * (int64_t)ONE_PERCENT)
        return NULL;
    for (const struct percentile_column *known = latest; known; known = known->earlier)
        if (str_is(name, known->name + 1))
            return &known->column;
    struct percentile_column *made = mem_alloc(1, sizeof *made);
    *made = (struct percentile_column){
        {{made->name, made->title, "a percentile of the calls' durations", AS_TIME},
         percentile,
         (unsigned)millionths,
         SHOW_ON_REQUEST,
         &durations_analysis},
        .earlier = latest};
    snprintf(made->name, sizeof made->name, "p%.*s", (int)name.len, name.at);
    snprintf(made->title, sizeof made->title, "P%.*s", (int)name.len, name.at);
    latest = made;
    return &made->column;
}

const struct column_set report_columns = {columns, .default_sort = "self", .make = percentile_named,
                                          .listed_by = "opstat help columns"};

bool column_adds_up(const struct column *column) {
    return column->get == measured && measure_infos[column->which].merges == BY_ADDING;
}
