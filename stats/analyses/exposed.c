#include "stats/analyses/exposed.h"

#include "stats/fold.h"
#include "stats/timeline/devices.h"

/* A span is hidden by any other, selected or not. */
static void begin(void *state, const struct fold *fold) {
    if (!fold->walk)
        return;
    devices_init(state, fold->trace, &fold->walk->runs);
    vec_each (track, &fold->trace->tracks)
        for (size_t i = 0; track->scope == SCOPE_DEVICE && i < track->spans.len; i++)
            devices_add(state, track, &track->spans.at[i]);
    devices_finish(state);
}

static int64_t exposed_time(const struct devices *devices, const struct span *span) {
    struct device_site site = devices->of_sites[span->site];
    if (site.kind == KIND_COMPUTE)
        return 0;
    const struct coverage *hiding = &devices->all.at[site.device].up_to[site.kind - 1];
    return span->duration - coverage_between(hiding, span->start, span_end(span));
}

static void add_slice(void *state, const struct fold *fold, const struct slice *slice,
                      const uint32_t *groups) {
    for (size_t i = 0; slice->track->scope == SCOPE_DEVICE && i < slice->count; i++)
        fold_add_to_span(fold, slice, groups, i, MEASURE_EXPOSED,
                         exposed_time(state, &slice->spans[i]));
}

static void end(void *state, MAYBE_UNUSED const struct fold *fold) {
    devices_free(state);
}

const struct analysis exposed_analysis = {.site_keys = BIT(KEY_DEVICE),
                                          .state_size = sizeof(struct devices),
                                          .begin = begin,
                                          .slice = add_slice,
                                          .end = end};
