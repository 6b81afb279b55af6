#include "trace/duties.h"

#include "trace/family.h"

#define CPU_PROVIDER "CPUExecutionProvider"

static bool is_copy(struct str op) {
    static const char *const copies[] = {
        "aten::to",      "aten::_to_copy", "aten::contiguous",     "aten::clone",
        "Cast",          "Transpose",      "MemcpyFromHost",       "MemcpyToHost",
        "onnx.Cast",     "onnx.Transpose", "onnx.LayoutTransform", "zhigh.Stick",
        "zhigh.Unstick", "CopyCPU2GPU",    "CopyGPU2CPU",          NULL};
    return str_among(op, copies) || str_starts(op, "Reorder") || str_is(op, "reorder");
}

bool op_only_copies(struct str op) {
    return is_copy(op) || str_is(op, "aten::copy_");
}

static bool is_of_runtime(struct str op) {
    bool has_prefix = str_strip_prefix(&op, "cuda") || str_strip_prefix(&op, "cu") ||
                      str_strip_prefix(&op, "hip");
    return has_prefix && op.len > 0 && op.at[0] >= 'A' && op.at[0] <= 'Z';
}

static bool uses_accelerator(const struct trace *trace) {
    vec_each (site, &trace->sites) {
        struct str device = trace_text(trace, site->device);
        if (str_starts(trace_text(trace, site->op), "zhigh.") ||
            (str_ends(device, "ExecutionProvider") && !str_is(device, CPU_PROVIDER)))
            return true;
    }
    return false;
}

static enum duty duty_of(const struct trace *trace, const struct site *site, struct str op,
                         bool has_accelerator) {
    if (str_starts(op, "enumerate(DataLoader)") || str_starts(op, "IteratorGetNext"))
        return DUTY_INPUT;
    if (str_starts(op, GLOO_PREFIX))
        return DUTY_GLOO;
    if (site->annotates || site->marks_run || site->phase == PHASE_BACKWARD)
        return DUTY_WRAPPER;
    if (is_of_runtime(op))
        return str_find(op, "Synchronize") ? DUTY_WAIT
               : str_find(op, "Memcpy")    ? DUTY_TRANSFER
                                           : DUTY_RUNTIME;
    if (is_copy(op))
        return DUTY_COPY;
    bool is_on_cpu =
        str_starts(op, "onnx.") || str_is(trace_text(trace, site->device), CPU_PROVIDER);
    if (site_key(trace, site, KEY_NNPA) != 0 || (has_accelerator && is_on_cpu))
        return DUTY_FALLBACK;
    return str_starts(trace_text(trace, site_key(trace, site, KEY_SIMD)), "no") ? DUTY_SCALAR
                                                                                : DUTY_NONE;
}

struct site_duty *duties_of_sites(const struct trace *trace) {
    struct site_duty *duties = mem_alloc(trace->sites.len, sizeof *duties);
    bool has_accelerator = uses_accelerator(trace);
    VEC(uint8_t) families = {0}; /* by op: 1 + its family */
    for (size_t i = 0; i < trace->sites.len; i++) {
        const struct site *site = &trace->sites.at[i];
        if (site->scope != SCOPE_HOST)
            continue;
        uint32_t renamed = site_key(trace, site, KEY_PRODUCERS_OP),
                 string = renamed != 0 ? renamed : site->op;
        struct str op = trace_text(trace, string);
        bool is_aten = str_starts(op, "aten::");
        uint8_t *family = vec_slot(&families, string);
        if (is_aten && *family == 0)
            *family = (uint8_t)(1 + family_of(op, false));
        duties[i] = (struct site_duty){
            duty_of(trace, site, op, has_accelerator),
            .is_always_op = str_find(op, "::") || str_starts(op, "## Call CompiledFxGraph"),
            .is_dispatched = trace->dispatches_ops && (is_aten || site->node != 0),
            .converts_scalars =
                *family == 1 + FAMILY_ELEMENTWISE || *family == 1 + FAMILY_REDUCTION,
            .changes_type = str_is(op, "aten::to") || str_is(op, "aten::_to_copy"),
        };
    }
    vec_free(&families);
    return duties;
}
