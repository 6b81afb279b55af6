/* ONNX Runtime with enable_profiling. */
#include "parser/chrome/dialect.h"
#include "parser/chrome/dialects/onnxruntime_kernels.h"
#include "trace/device.h"
#include "trace/signature.h"

static bool is_sign(const struct event *event) {
    if (str_is(event->category, "Session"))
        return str_starts(event->name, "model_") || str_is(event->name, "session_initialization");
    return str_is(event->category, "Node") && event_arg(event, "op_name").at;
}

/* Each tensor is an object of one member: {"float": [100, 32]}. */
static void add_tensors(struct buf *signature, struct str list, bool are_outputs) {
    json_t *tensors = tree_parse(list, NULL);
    if (are_outputs && json_array_size(tensors) > 0)
        signature_add_arrow(signature);
    for (size_t i = 0; i < json_array_size(tensors); i++) {
        const char *type;
        json_t *dims;
        json_object_foreach (json_array_get(tensors, i), type, dims)
            signature_add_json(signature, str_of(type), dims);
    }
    json_decref(tensors);
}

/* Returns whether `name` is that of a fence, and leaves the node's name. */
static bool strip_stage(struct str *name) {
    if (str_strip_suffix(name, "_fence_before") || str_strip_suffix(name, "_fence_after"))
        return true;
    str_strip_suffix(name, "_kernel_time");
    return false;
}

static void label_node(const struct event *event, struct site *site) {
    struct str node = event->name, op = event_arg(event, "op_name");
    if (strip_stage(&node))
        site->scope = SCOPE_OTHER;
    site->launches = site->scope == SCOPE_HOST;
    if (op.at)
        site_set(event->trace, site, KEY_OP, op);
    site_set(event->trace, site, KEY_NODE, node);
    site_set(event->trace, site, KEY_DEVICE, event_arg(event, "provider"));

    struct buf signature = {0};
    add_tensors(&signature, event_arg(event, "input_type_shape"), false);
    add_tensors(&signature, event_arg(event, "output_type_shape"), true);
    label_signature(event->trace, site, &signature);
}

/* From a build with CUDA or ROCm profiling. */
static void label_kernel(const struct event *event, struct site *site) {
    struct str node = event_arg(event, "parent_name");
    strip_stage(&node);
    site_set(event->trace, site, KEY_NODE, node);
}

/* Its name is NODE&OP&PROGRAM. */
static void label_webgpu(const struct event *event, struct site *site) {
    struct str node = event->name;
    site_set(event->trace, site, KEY_OP, str_split_last(&node, '&'));
    str_split_last(&node, '&');
    site_set(event->trace, site, KEY_NODE, node);
    site->scope = SCOPE_DEVICE;
    site_number_device(event->trace, site, event_arg(event, "device"));
}

static void label(const struct event *event, struct site *site) {
    if (str_is(event->category, "Node"))
        label_node(event, site);
    else if (str_is(event->category, "Session"))
        site->marks_run = str_is(event->name, "model_run");
    else if (str_is(event->category, "Kernel"))
        label_kernel(event, site);
    else if (str_is(event->category, "Api") && event_has_arg(event, "cache_key"))
        label_webgpu(event, site);
}

/* A run is written after its nodes, so nodes beyond the last run show that the profiler stopped. */
static void warn_of_cap(struct trace *trace) {
    int64_t runs_end = INT64_MIN;
    const struct span *last_node = NULL;
    vec_each (track, &trace->tracks)
        vec_each (span, &track->spans) {
            const struct site *site = span_site(trace, span);
            if (site->marks_run)
                runs_end = MAX(runs_end, span_end(span));
            else if (site->launches && (!last_node || span->start > last_node->start))
                last_node = span;
        }
    if (last_node && last_node->start > runs_end)
        trace_warn(trace, WARN_LOST_EVENTS, last_node->place,
                   "the last nodes have no model_run: ONNX Runtime stopped recording, as it does "
                   "at its limit of events; profile fewer runs");
}

/* These providers return once they have launched their work. */
static void note_untimed_gpu(struct trace *trace) {
    static const char *const providers[] = {"CUDAExecutionProvider",
                                            "ROCMExecutionProvider",
                                            "TensorrtExecutionProvider",
                                            "MIGraphXExecutionProvider",
                                            "DmlExecutionProvider",
                                            "WebGpuExecutionProvider",
                                            NULL};
    struct str provider = STR_NULL;
    vec_each (site, &trace->sites) {
        if (site->scope == SCOPE_DEVICE)
            return;
        if (str_among(trace_text(trace, site->device), providers))
            provider = trace_text(trace, site->device);
    }
    if (provider.at)
        origin_notice(trace->origins.at, "untimed GPU",
                      "The profile has no kernels, so the times of the ops on %s are only those of "
                      "their launches. An op that waits for the GPU, such as a copy, has the rest.",
                      provider.at);
}

static void finish(const struct catalog *catalog) {
    onnxruntime_link_kernels(catalog->trace);
    note_untimed_gpu(catalog->trace);
    if (!catalog->is_cut)
        warn_of_cap(catalog->trace);
}

const struct dialect onnxruntime_dialect = {
    .name = "onnxruntime",
    .help = "ONNX Runtime profile",
    .args = (const struct dialect_arg[]){{"op_name"},
                                         {"parent_name"},
                                         {"provider"},
                                         {"input_type_shape", SHAPE_KEYS},
                                         {"output_type_shape", SHAPE_KEYS},
                                         {0}},
    .marks = (const char *const[]){"cache_key", NULL},
    .is_sign = is_sign,
    .lanes = LANES_ONNXRUNTIME,
    .dispatches_ops = true,
    .label = label,
    .finish = finish,
};
