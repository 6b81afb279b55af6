#include "cli/present/advice.h"

#define LAUNCH_KEYS (BIT(KEY_LAUNCHER) | BIT(KEY_KIND) | BIT(KEY_DEVICE))
#define ANY_FORMAT NULL

/* The first that fits counts. */
/* clang-format off */
static const struct {
    bit_set keys;
    const char *format, *text;
} advice[] = {
    {SHAPE_KEYS, "pytorch", "profile with record_shapes=True"},
    {SHAPE_KEYS, "paddle", "profile with record_shapes=True"},
    {SHAPE_KEYS, "onnx-mlir", "compile with --profile-ir-with-sig"},
    {SHAPE_KEYS, "onnxruntime", "ONNX Runtime writes them only on its Node events, and old releases not at all"},
    {SHAPE_KEYS, "nsys", "try --by launcher, with the ranges of torch.autograd.profiler.emit_nvtx(record_shapes=True)"},
    {SHAPE_KEYS, ANY_FORMAT, "this producer records no shapes that opstat knows; `opstat info` lists its args, for --by arg.NAME"},

    {BIT(KEY_NODE), "pytorch", "PyTorch has no nodes; try --by module or --by stack"},
    {BIT(KEY_NODE), ANY_FORMAT, "only ONNX Runtime, onnx-mlir and TensorFlow's timeline record nodes"},

    {BIT(KEY_RUN), "pytorch", "call prof.step() under a schedule, or name the span of one run with --run-marker"},
    {BIT(KEY_RUN), "paddle", "call prof.step(), or name the span of one run with --run-marker"},
    {BIT(KEY_RUN), "jax", "wrap each step in jax.profiler.StepTraceAnnotation, or name its span with --run-marker"},
    {BIT(KEY_RUN), "xplane", "wrap each step in jax.profiler.StepTraceAnnotation, or name its span with --run-marker"},
    {BIT(KEY_RUN), "nsys", "put an NVTX range around each step, and name it with --run-marker"},
    {BIT(KEY_RUN), ANY_FORMAT, "name the span of one run with --run-marker"},

    {BIT(KEY_RANK), "pytorch", "PyTorch records it once torch.distributed is initialised"},
    {BIT(KEY_RANK), ANY_FORMAT, "this producer records none; try --by file or --by process"},

    {LAUNCH_KEYS, "pytorch", "profile with activities=[ProfilerActivity.CPU, ProfilerActivity.CUDA]"},
    {LAUNCH_KEYS, "paddle", "profile with targets=[ProfilerTarget.CPU, ProfilerTarget.GPU]"},
    {LAUNCH_KEYS, "onnxruntime", "kernels need a build of ONNX Runtime with --enable_cuda_profiling"},
    {LAUNCH_KEYS, "nsys", "record with --trace=cuda,nvtx, and put NVTX ranges around the ops"},
    {LAUNCH_KEYS, ANY_FORMAT, "if a process or thread here is a GPU, say so under `labels` in a configuration (docs/labels.md)"},

    {BIT(KEY_MODULE), "pytorch", "profile with with_stack=True"},
    {BIT(KEY_MODULE) | BIT(KEY_PHASE), ANY_FORMAT, "only PyTorch's traces record it"},

    {BIT(KEY_SIMD), "onnx-mlir", "compile with --opt-report=Simd and give that output as --compile-log"},
    {BIT(KEY_PAR), "onnx-mlir", "compile with --opt-report=Parallel and give that output as --compile-log"},
    {BIT(KEY_NNPA), "onnx-mlir", "compile with --opt-report=NNPAUnsupportedOps and give that as --compile-log"},
    {BIT(KEY_SIMD) | BIT(KEY_PAR) | BIT(KEY_NNPA), ANY_FORMAT, "only onnx-mlir records it"},

    {BIT(KEY_PARENT), ANY_FORMAT, "no span lies inside another"},
};
/* clang-format on */

const char *advice_on_key(enum key key, const struct tally *tally) {
    if (key == KEY_SOURCE && !tally->origins.at->saved.report)
        return "it needs Python's frames: record with with_stack=True in PyTorch";
    if (key == KEY_STAGE && !tally->origins.at->saved.report)
        return "it needs the annotated steps of vLLM, SGLang or TensorRT-LLM";
    struct str format = str_of(tally->origins.at[0].format);
    if (key == KEY_SHAPE && str_is(format, "pytorch-table"))
        return "profile with record_shapes=True, and print key_averages(group_by_input_shape=True)";
    if (set_has(LAUNCH_KEYS, key) && origin_fact(tally->origins.at, NO_KERNELS_FACT))
        return "kernels were launched but not timed; `opstat info` says what may be the cause";
    vec_each (sums, &tally->groups.at[MAIN_SELECTION].sums)
        if (sums->has_summaries)
            return "a table or saved report has only the keys that it was made with";
    for (size_t i = 0; i < ARRAY_LEN(advice); i++)
        if (set_has(advice[i].keys, key) && (!advice[i].format || str_is(format, advice[i].format)))
            return advice[i].text;
    return "`opstat info` lists the keys that a file has";
}

const char *advice_on_column(const struct column *column, const struct tally *tally) {
    if (tally->origins.at->saved.report)
        return "a saved report has only the columns that it was made with";
    if (column->needs == NEEDS_ALLOCATIONS)
        return HOW_TO_RECORD_MEMORY;
    if (column->needs == NEEDS_PEAK)
        return "it needs FLOPs, and a GPU that opstat knows or a figure such as --peak 200T";
    if (column->needs == NEEDS_SHAPES)
        return "it needs shapes: record_shapes=True in PyTorch, or --profile-ir-with-sig in "
               "onnx-mlir";
    if (column->needs == NEEDS_DEVICES)
        return "it needs a trace with both host and device spans, such as PyTorch's with the CPU "
               "and CUDA activities";
    return "it needs shapes on the host, and on a device a copy, a memset or a collective that "
           "states its size";
}

/* The first scope that is not shown, and in which the filters would keep something. */
static enum scope scope_that_matches(const struct report *report) {
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        if (report->tally->scopes[scope].would_match && !set_has(report->shown_scopes, scope))
            return scope;
    return SCOPE_COUNT;
}

static void add_other_scope(struct buf *text, const struct report *report, enum scope scope) {
    const struct regex *focus = query_focus(report->query);
    buf_printf(text, ", but some match in the scope %s: give --scope %s", scope_names[scope],
               scope_names[scope]);
    if (!focus)
        return;
    bool shows_device = set_has(report->shown_scopes, SCOPE_DEVICE);
    if (scope == SCOPE_HOST && shows_device)
        buf_printf(text, ", or --under '%s' for what they launched", regex_pattern(focus));
    if (scope == SCOPE_PYTHON && report->tally->has_matching_module)
        buf_printf(text, ", or --under '%s' for what ran in those modules", regex_pattern(focus));
}

static void add_scopes_with_spans(struct buf *text, const struct tally *tally) {
    struct buf list = {0};
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        if (tally->scopes[scope].has_spans)
            buf_list(&list, str_of(scope_names[scope]));
    if (list.len > 0)
        buf_printf(text, "there are no spans in the scopes chosen, only in %s", buf_cstr(&list));
    else
        buf_puts(text, "the input holds no spans");
    vec_free(&list);
}

static void add_ops_in_other_case(struct buf *text, const struct tally *tally) {
    enum { MOST_NAMED = 3 };
    struct interner named = {0};
    vec_each (op, &tally->in_other_case)
        intern(&named, tally_text(tally, *op));
    buf_puts(text, ", since case counts: ");
    for (uint32_t i = 1; i <= MIN(intern_count(&named), MOST_NAMED); i++)
        buf_printf(text, "%s'%.*s'", i > 1 ? ", " : "", STR_BRIEF(interned(&named, i)));
    if (intern_count(&named) > MOST_NAMED)
        buf_printf(text, " and %u more", (unsigned)(intern_count(&named) - MOST_NAMED));
    buf_puts(text, " would match with (?i) before the pattern");
    intern_free(&named);
}

void add_why_nothing_is_selected(struct buf *text, const struct report *report) {
    bool has_spans = false;
    for (bit_set shown = report->shown_scopes; shown != 0;)
        has_spans |= report->tally->scopes[set_take(&shown)].has_spans;
    if (!has_spans) {
        add_scopes_with_spans(text, report->tally);
        return;
    }
    buf_puts(text, "no span is selected");
    enum scope elsewhere = scope_that_matches(report);
    if (elsewhere != SCOPE_COUNT)
        add_other_scope(text, report, elsewhere);
    else if (report->tally->in_other_case.len > 0)
        add_ops_in_other_case(text, report->tally);
}
