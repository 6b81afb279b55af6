#include "stats/analyses/peak.h"

#include <math.h>

#include "stats/analyses/flops.h"
#include "stats/fold.h"
#include "trace/peaks.h"

struct tf32_marks {
    bool *of_sites, *of_host_spans; /* the latter: it has such a kernel under it */
};

static void begin(void *state, const struct fold *fold) {
    struct tf32_marks *marks = state;
    const struct trace *trace = fold->trace;
    flops_keep_calls(fold);
    marks->of_sites = mem_alloc(trace->sites.len, sizeof(bool));
    marks->of_host_spans = mem_alloc(fold->walk ? fold->walk->callers.count : 0, sizeof(bool));
    for (size_t i = 0; i < trace->sites.len; i++)
        marks->of_sites[i] = trace->sites.at[i].scope == SCOPE_DEVICE &&
                             kernel_uses_tf32(trace_text(trace, trace->sites.at[i].name));
}

static void add_slice(void *state, const struct fold *fold, const struct slice *slice,
                      MAYBE_UNUSED const uint32_t *groups) {
    struct tf32_marks *marks = state;
    for (size_t i = 0; slice->track->scope == SCOPE_DEVICE && i < slice->count; i++) {
        uint32_t above = slice->contexts[i].of[CONTEXT_LAUNCH];
        if (!marks->of_sites[slice->spans[i].site] || !is_a_launch(above))
            continue;
        for (; above != 0 && !marks->of_host_spans[above - 1];
             above = fold->walk->callers.spans[above - 1].caller)
            marks->of_host_spans[above - 1] = true;
    }
}

static double peak_for(const struct tf32_marks *marks, const struct fold *fold, const char *gpu,
                       const struct counted_call *counted) {
    if (fold->query->peak > 0)
        return fold->query->peak;
    struct str signature = trace_text(fold->trace, fold->trace->sites.at[counted->site].signature),
               type = str_split(&signature, '[');
    bool is_tf32 = str_is(type, "f32") && counted->call.host_span != 0 &&
                   marks->of_host_spans[counted->call.host_span - 1];
    return peak_of(str_of(gpu), is_tf32 ? str_of("tf32") : type);
}

static void end(void *state, const struct fold *fold) {
    struct tf32_marks *marks = state;
    /* Without kernels, the times are the host's, and a GPU's peak says nothing of them. */
    const char *gpu = trace_has_scope(fold->trace, SCOPE_DEVICE)
                          ? origin_fact(fold->tally->origins.at, GPU_FACT)
                          : NULL;
    counted_calls calls = flops_take_calls(fold);
    vec_each (counted, &calls) {
        double peak = peak_for(marks, fold, gpu, counted);
        int64_t time = time_of_call(fold, counted->call);
        if (peak == 0 || time == 0)
            continue;
        int64_t picoseconds = llround(fmin((double)counted->amount * 1e12 / peak, DECIMAL_LIMIT));
        fold_add(fold, counted->call.group,
                 (struct sample){counted->sample, MEASURE_AT_PEAK, picoseconds});
        sums_add(fold_sums(fold, counted->call.group), MEASURE_PEAK_TIME, time);
    }
    vec_free(&calls);
    free(marks->of_sites);
    free(marks->of_host_spans);
}

const struct analysis peak_analysis = {.needs = &flops_analysis,
                                       .state_size = sizeof(struct tf32_marks),
                                       .begin = begin,
                                       .slice = add_slice,
                                       .end = end};
