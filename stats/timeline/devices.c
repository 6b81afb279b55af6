#include "stats/timeline/devices.h"

#include "stats/timeline/nesting.h"

static enum kind kind_of(const struct trace *trace, const struct site *site) {
    size_t kind;
    struct str name = trace_text(trace, site->kind);
    return names_find(NAMES_IN_ARRAY(kind_names, KIND_COUNT), name, &kind) ? (enum kind)kind
                                                                           : KIND_COMPUTE;
}

void devices_init(struct devices *devices, const struct trace *trace, const struct runs *runs) {
    *devices = (struct devices){.of_sites = mem_alloc(trace->sites.len, sizeof *devices->of_sites)};
    struct interner index = {0};
    for (size_t i = 0; i < trace->sites.len; i++) {
        const struct site *site = &trace->sites.at[i];
        if (site->scope != SCOPE_DEVICE)
            continue;
        uint32_t identity[] = {runs_recording(runs, (uint32_t)i), site->rank, site->device};
        uint32_t number = intern(&index, BYTES_OF(identity));
        if (number > devices->all.len)
            vec_push(&devices->all, (struct device){identity[0], identity[1], identity[2]});
        devices->of_sites[i] = (struct device_site){number - 1, kind_of(trace, site)};
    }
    intern_free(&index);
}

static bool is_in_latest(const interval_list *intervals, struct interval inner) {
    return intervals->len > 0 && vec_last(intervals).from <= inner.from &&
           inner.to <= vec_last(intervals).to;
}

void devices_add(struct devices *devices, const struct track *track, const struct span *span) {
    struct device_site site = devices->of_sites[span->site];
    struct device *device = &devices->all.at[site.device];
    struct interval next = {span->start, span_end(span)};
    if (site.kind != KIND_COMPUTE && track_nests(track) &&
        is_in_latest(&device->up_to[KIND_COMPUTE].intervals, next))
        vec_push(&device->pauses, next);
    interval_list *intervals = &device->up_to[site.kind].intervals;
    if (intervals->len > 0 && next.from < vec_last(intervals).from)
        vec_push(intervals, next);
    else
        intervals_add(intervals, next);
}

/* Both are disjoint and in order, and so is the result. */
static interval_list union_of(const interval_list *a, const interval_list *b) {
    interval_list both = {0};
    for (size_t i = 0, j = 0; i < a->len || j < b->len;) {
        bool a_is_next = j == b->len || (i < a->len && a->at[i].from <= b->at[j].from);
        intervals_add(&both, a_is_next ? a->at[i++] : b->at[j++]);
    }
    return both;
}

/* Each pause lies within one of the intervals. */
static void take_out_pauses(interval_list *intervals, interval_list *pauses) {
    intervals_unite(intervals);
    intervals_unite(pauses);
    interval_list rest = {0};
    size_t next = 0;
    vec_each (interval, intervals) {
        int64_t from = interval->from;
        for (; next < pauses->len && pauses->at[next].to <= interval->to; next++) {
            vec_push(&rest, (struct interval){from, pauses->at[next].from});
            from = pauses->at[next].to;
        }
        vec_push(&rest, (struct interval){from, interval->to});
    }
    vec_free(intervals);
    vec_free(pauses);
    *intervals = rest;
}

static void finish_device(struct device *device) {
    if (device->pauses.len > 0)
        take_out_pauses(&device->up_to[KIND_COMPUTE].intervals, &device->pauses);
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        struct coverage *coverage = &device->up_to[kind];
        intervals_unite(&coverage->intervals);
        if (kind > 0) {
            interval_list own = coverage->intervals;
            coverage->intervals = union_of(&own, &coverage[-1].intervals);
            vec_free(&own);
        }
        int64_t length = 0;
        vec_reserve(&coverage->before, coverage->intervals.len);
        vec_each (interval, &coverage->intervals) {
            vec_push(&coverage->before, length);
            length += interval->to - interval->from;
        }
    }
}

void devices_finish(struct devices *devices) {
    vec_each (device, &devices->all)
        finish_device(device);
}

void devices_free(struct devices *devices) {
    vec_each (device, &devices->all)
        for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
            vec_free(&device->up_to[kind].intervals);
            vec_free(&device->up_to[kind].before);
        }
    vec_free(&devices->all);
    free(devices->of_sites);
    *devices = (struct devices){0};
}

static int64_t length_before(const struct coverage *coverage, int64_t instant) {
    const struct interval *at = coverage->intervals.at;
    size_t low = 0, high = coverage->intervals.len;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (at[middle].from < instant)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0
               ? coverage->before.at[low - 1] + (MIN(at[low - 1].to, instant) - at[low - 1].from)
               : 0;
}

int64_t coverage_between(const struct coverage *coverage, int64_t from, int64_t to) {
    return length_before(coverage, to) - length_before(coverage, from);
}
