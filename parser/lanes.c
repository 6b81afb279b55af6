#include "parser/lanes.h"

#include "trace/device.h"
#include "trace/kind.h"

/* A pattern may start or end with `*`. One that is left out fits anything. */
struct lane_rule {
    enum lanes lanes;
    enum scope scope;
    const char *process, *pid, *thread, *category, *op;
    bool moves_memory, nests;
};

/* Capitalised categories are those of PyTorch before 1.13. */
static const struct lane_rule rules[] = {
    {LANES_XLA, SCOPE_DEVICE, .process = "*/device:GPU:*", .thread = "Stream #*"},
    {LANES_XLA, SCOPE_DEVICE, .process = "*/device:TPU:*", .thread = "XLA Ops", .op = "copy-start*",
     .moves_memory = true, .nests = true},
    {LANES_XLA, SCOPE_DEVICE, .process = "*/device:TPU:*", .thread = "XLA Ops", .op = "copy-done*",
     .moves_memory = true, .nests = true},
    {LANES_XLA, SCOPE_DEVICE, .process = "*/device:TPU:*", .thread = "XLA Ops", .nests = true},
    {LANES_XLA, SCOPE_ASYNC, .process = "*/device:TPU:*", .thread = "Async XLA Ops"},
    {LANES_XLA, SCOPE_OTHER, .process = "*/device:GPU:*"},
    {LANES_XLA, SCOPE_OTHER, .process = "*/device:TPU:*"},
    {LANES_XLA, SCOPE_OTHER, .process = "*/device:CUSTOM:*"},

    {LANES_TENSORFLOW_TIMELINE, SCOPE_OTHER, .process = "*/stream:all Compute"},
    {LANES_TENSORFLOW_TIMELINE, SCOPE_OTHER, .process = "*/memcpy Compute"},
    {LANES_TENSORFLOW_TIMELINE, SCOPE_OTHER, .process = "*/sync Compute"},
    {LANES_TENSORFLOW_TIMELINE, SCOPE_OTHER, .process = "/host:CPU Compute"}, /* the ops again */
    {LANES_TENSORFLOW_TIMELINE, SCOPE_DEVICE, .process = "*/stream:*", .op = "MEMCPY*",
     .moves_memory = true},
    {LANES_TENSORFLOW_TIMELINE, SCOPE_DEVICE, .process = "*Memcpy*", .moves_memory = true},
    {LANES_TENSORFLOW_TIMELINE, SCOPE_DEVICE, .process = "*/stream:*"},
    {LANES_TENSORFLOW_TIMELINE, SCOPE_DEVICE, .process = "*/stream#*"},
    {LANES_TENSORFLOW_TIMELINE, SCOPE_HOST, .process = "* Compute"}, /* even if it names a GPU */

    {LANES_PYTORCH, SCOPE_DEVICE, .category = "kernel"},
    {LANES_PYTORCH, SCOPE_DEVICE, .category = "Kernel"},
    {LANES_PYTORCH, SCOPE_DEVICE, .category = "mtia_ccp_events"},
    {LANES_PYTORCH, SCOPE_DEVICE, .category = "gpu_memcpy", .moves_memory = true},
    {LANES_PYTORCH, SCOPE_DEVICE, .category = "gpu_memset", .moves_memory = true},
    {LANES_PYTORCH, SCOPE_DEVICE, .category = "Memcpy", .moves_memory = true},
    {LANES_PYTORCH, SCOPE_DEVICE, .category = "Memset", .moves_memory = true},
    {LANES_PYTORCH, SCOPE_PYTHON, .category = "python_function"},
    {LANES_PYTORCH, SCOPE_OTHER, .category = "Trace"},
    {LANES_PYTORCH, SCOPE_OTHER, .category = "gpu_user_annotation"},
    {LANES_PYTORCH, SCOPE_OTHER, .category = "overhead"},
    {LANES_PYTORCH, SCOPE_OTHER, .category = "cuda_sync"},
    {LANES_PYTORCH, SCOPE_OTHER, .category = "cuda_event"},
    {LANES_PYTORCH, SCOPE_OTHER, .category = "cuda_profiler_range"},
    {LANES_PYTORCH, SCOPE_OTHER, .category = "xpu_sync"},
    {LANES_PYTORCH, SCOPE_OTHER, .category = "graph_event_node"},
    {LANES_PYTORCH, SCOPE_OTHER, .category = "graph_host_node"},
    {LANES_PYTORCH, SCOPE_OTHER, .pid = "CUDA functions"}, /* the legacy profiler's */
    {LANES_PYTORCH, SCOPE_DEVICE, .process = "Ascend Hardware", .op = "MEMCPY_ASYNC",
     .moves_memory = true},
    {LANES_PYTORCH, SCOPE_DEVICE, .process = "Ascend Hardware"},
    {LANES_PYTORCH, SCOPE_OTHER, .process = "Overlap Analysis"},
    {LANES_PYTORCH, SCOPE_OTHER, .process = "HCCL"}, /* a second view of Ascend's collectives */
    {LANES_PYTORCH, SCOPE_OTHER, .process = "Communication"}, /* its later name */

    {LANES_ONNXRUNTIME, SCOPE_DEVICE, .category = "Kernel", .op = "Memcpy*", .moves_memory = true},
    {LANES_ONNXRUNTIME, SCOPE_DEVICE, .category = "Kernel", .op = "Memset*", .moves_memory = true},
    {LANES_ONNXRUNTIME, SCOPE_DEVICE, .category = "Kernel"},
    {LANES_ONNXRUNTIME, SCOPE_OTHER, .category = "Session"},

    {LANES_PADDLE, SCOPE_DEVICE, .category = "Kernel"},
    {LANES_PADDLE, SCOPE_DEVICE, .category = "Memcpy", .moves_memory = true},
    {LANES_PADDLE, SCOPE_DEVICE, .category = "Memset", .moves_memory = true},

    {LANES_PADDLE_TIMELINE, SCOPE_DEVICE, .process = "*:gpu:*", .op = "MEMCPY*",
     .moves_memory = true},
    {LANES_PADDLE_TIMELINE, SCOPE_DEVICE, .process = "*:gpu:*", .op = "MEMSET*",
     .moves_memory = true},
    {LANES_PADDLE_TIMELINE, SCOPE_DEVICE, .process = "*:gpu:*"},

    {LANES_ROCPROF, SCOPE_OTHER, .process = "GPU Barriers*"}, /* waits */
    {LANES_ROCPROF, SCOPE_DEVICE, .process = "GPU*"},
    {LANES_ROCPROF, SCOPE_DEVICE, .process = "COPY", .moves_memory = true},
    {LANES_ROCPROF, SCOPE_DEVICE, .category = "kernel_dispatch"}, /* rocprofv3's */
    {LANES_ROCPROF, SCOPE_DEVICE, .category = "memory_copy", .moves_memory = true},

    {LANES_BAZEL, SCOPE_OTHER, .category = "critical path component"},
};

static bool fits(const struct trace *trace, uint32_t string, const char *pattern) {
    if (!pattern)
        return true;
    struct str text = trace_text(trace, string), core = str_of(pattern);
    bool any_start = str_strip_prefix(&core, "*"), any_end = str_strip_suffix(&core, "*");
    if (text.len < core.len)
        return false;
    if (any_start && any_end)
        return memmem(text.at, text.len, core.at, core.len) != NULL;
    if (any_start)
        text = str_drop(text, text.len - core.len);
    if (any_end)
        text.len = core.len;
    return str_equal(text, core);
}

static const struct lane_rule *find_rule(const struct trace *trace, const struct site *site,
                                         enum lanes lanes) {
    for (const struct lane_rule *rule = rules; rule < rules + ARRAY_LEN(rules); rule++)
        if (rule->lanes == lanes && fits(trace, site->category, rule->category) &&
            fits(trace, site->process_name, rule->process) &&
            fits(trace, site->process, rule->pid) && fits(trace, site->thread_name, rule->thread) &&
            fits(trace, site->op, rule->op))
            return rule;
    return NULL;
}

bool label_lane(struct trace *trace, struct site *site, enum lanes lanes, struct str device) {
    const struct lane_rule *rule = find_rule(trace, site, lanes);
    if (!rule)
        return false;
    /* Async markers stay async on a lane that is only said to be the host's. */
    if (rule->scope != SCOPE_HOST)
        site->scope = rule->scope;
    site->is_placed = true;
    site->nests = rule->nests;
    if (rule->moves_memory)
        site_set_kind(trace, site, KIND_MEMORY);
    if (rule->scope != SCOPE_DEVICE)
        return true;
    /* Elsewhere a device's process has the program's name, which may look like a GPU's. */
    bool name_may_tell = rule->process != NULL;
    if (!name_may_tell || !site_take_named_device(trace, site))
        site_number_device(trace, site, device);
    return true;
}
