#include "stats/analyses/flops.h"

#include "stats/analyses/launched.h"
#include "stats/fold.h"
#include "trace/formulas.h"

struct flops {
    int64_t *of_sites;
    /* The latest span with a formula that was in no other: the work inside it is its work. */
    const struct track *outer_track;
    int64_t outer_end;
    struct pending_rates rates;
};

static const struct rate_measures flop_rate = {MEASURE_TIMED_FLOPS, MEASURE_FLOPS_TIME};

static void begin(void *state, const struct fold *fold) {
    const struct trace *trace = fold->trace;
    struct flops *flops = state;
    flops->of_sites = mem_alloc(trace->sites.len, sizeof *flops->of_sites);
    for (size_t i = 0; i < trace->sites.len; i++)
        flops->of_sites[i] = site_flops(trace, &trace->sites.at[i]);
}

static bool is_outermost(struct flops *flops, const struct track *track, const struct span *span) {
    bool is_inside = track == flops->outer_track && span->start < flops->outer_end &&
                     span_end(span) <= flops->outer_end;
    if (is_inside && track_nests(track))
        return false;
    flops->outer_track = track;
    flops->outer_end = span_end(span);
    return true;
}

static void add_slice(void *state, const struct fold *fold, const struct slice *slice,
                      const uint32_t *groups) {
    struct flops *flops = state;
    for (size_t i = 0; slice->track->scope == SCOPE_HOST && i < slice->count; i++) {
        int64_t amount = flops->of_sites[slice->spans[i].site];
        if (amount == NO_FORMULA || !is_outermost(flops, slice->track, &slice->spans[i]))
            continue;
        if (amount == FLOPS_UNKNOWN || groups[i] == 0)
            continue;
        fold_add_to_span(fold, slice, groups, i, MEASURE_FLOPS, amount);
        rates_add(&flops->rates, fold, flop_rate, slice, i, groups[i], amount);
    }
}

static void end(void *state, const struct fold *fold) {
    rates_end(&((struct flops *)state)->rates, fold, flop_rate);
    free(((struct flops *)state)->of_sites);
}

const struct analysis flops_analysis = {
    .needs = &launched_analysis,
    .site_keys = BIT(KEY_SIGNATURE),
    .needs_arguments = true,
    .state_size = sizeof(struct flops),
    .begin = begin,
    .slice = add_slice,
    .end = end,
};
