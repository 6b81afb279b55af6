#include "trace/parts.h"

#include "base/compression.h"

/* Longer ones come before those that end them. */
static const char *const endings[] = {
    /* rocprofv3 */
    "kernel_trace", "memory_copy_trace", "hip_api_trace", "hsa_api_trace", "marker_api_trace",
    "rccl_api_trace", "kernel_stats", "memory_copy_stats", "hip_api_stats", "hsa_api_stats",
    "marker_api_stats", "rccl_api_stats", "memory_allocation_stats", "scratch_memory_stats",
    "domain_stats", "marker_stats",
    /* The first rocprof */
    "hip_stats", "hsa_stats", "copy_stats", ".stats",
    /* nsys stats */
    "cuda_api_sum", "cuda_api_gpu_sum", "cuda_gpu_sum", "cuda_gpu_kern_sum", "cuda_gpu_kern_gb_sum",
    "cuda_gpu_mem_time_sum", "nvtx_sum", "nvtx_pushpop_sum", "nvtx_startend_sum", "osrt_sum",
    "cudaapisum", "gpukernsum", "gpumemtimesum", "nvtxsum", "nvtxppsum", "osrtsum"};

struct str recording_prefix(struct str path) {
    compression_take_extension(&path);
    if (!str_strip_suffix(&path, ".csv"))
        return STR_NULL;
    for (size_t i = 0; i < ARRAY_LEN(endings); i++)
        if (str_strip_suffix(&path, endings[i])) {
            if (!str_strip_suffix(&path, "_"))
                str_strip_suffix(&path, ".");
            return path;
        }
    return STR_NULL;
}

static struct site absorbed_site(struct trace *into, const struct trace *from,
                                 const struct site *site) {
    struct site copy = *site;
    copy.rare_keys = 0;
    copy.tag = trace_string(into, trace_text(from, site->tag));
    copy.job = trace_string(into, trace_text(from, site->job));
    for (enum key key = 0; key < KEY_OF_SITES_COUNT; key++)
        site_set(into, &copy, key, trace_text(from, site_key(from, site, key)));
    site_set(into, &copy, KEY_FILE, str_of(from->path));
    return copy;
}

void trace_absorb(struct trace *into, const struct trace *from) {
    uint32_t first_site = (uint32_t)into->sites.len;
    vec_each (site, &from->sites) {
        struct site copy = absorbed_site(into, from, site);
        trace_add_site(into, &copy);
    }
    vec_each (track, &from->tracks) {
        uint32_t thread = trace_string(into, trace_text(from, track->thread));
        uint32_t index = trace_track(into, thread, track->scope, track->flat);
        span_list *spans = &into->tracks.at[index].spans;
        vec_each (span, &track->spans) {
            struct span copy = {span->start, span->duration, span->place, first_site + span->site};
            for (enum number which = 0; which < NUMBER_COUNT; which++)
                if (span_number(from, span, which) != NO_NUMBER)
                    span_set_number(into, &copy, which, span_number(from, span, which));
            vec_push(spans, copy);
        }
        spans_sort(spans);
    }
    warnings_merge(&into->warnings, &from->warnings);
}
