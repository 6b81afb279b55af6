/* torch.profiler, by way of Kineto. */
#include "parser/chrome/dialects/pytorch_inputs.h"
#include "parser/chrome/dialects/pytorch_launches.h"
#include "trace/kind.h"
#include "trace/signature.h"

static bool is_sign(const struct event *event) {
    static const char *const own[] = {"cpu_op",       "user_annotation", "python_function",
                                      "cuda_runtime", "gpu_memcpy",      NULL};
    return str_among(event->category, own) || str_is(event->pid, "CPU functions") ||
           str_is(event->process_name, "Ascend Hardware");
}

/* The categories of releases before 1.13, which Paddle and ONNX Runtime use too. */
static bool is_weak_sign(const struct event *event) {
    static const char *const old[] = {"Operator", "Runtime", "Kernel", NULL};
    return str_among(event->category, old);
}

/* SGLang merges its ranks' traces by putting a prefix such as "[TP01-DP00] " before each pid. */
static void label_job(const struct event *event, struct site *site) {
    const char *end = str_starts(event->pid, "[") ? str_find(event->pid, "] ") : NULL;
    if (!end)
        return;
    struct str prefix = str_range(event->pid.at, end + strlen("] "));
    site->job = trace_string(event->trace, prefix);
    while (prefix.len > 0 && !is_digit(prefix.at[0]))
        prefix = str_drop(prefix, 1);
    struct str rank = str_take_digits(&prefix);
    while (rank.len > 1 && rank.at[0] == '0')
        rank = str_drop(rank, 1);
    if (rank.len > 0)
        site_set(event->trace, site, KEY_RANK, rank);
}

static enum phase phase_of(struct str name) {
    if (str_starts(name, "autograd::engine::evaluate_function"))
        return PHASE_BACKWARD;
    if (str_starts(name, "Optimizer."))
        return PHASE_OPTIMIZER;
    return str_starts(name, "enumerate(DataLoader)") ? PHASE_DATA : PHASE_FORWARD;
}

static void label_host(const struct event *event, struct site *site) {
    site->launches = str_is(event->category, "cpu_op") || str_is(event->category, "Operator");
    site->annotates = str_is(event->category, "user_annotation");
    site->merges = site->launches || site->annotates; /* as key_averages() does */
    site->phase = phase_of(event->name);
}

static void label_frame(const struct event *event, struct site *site) {
    struct str module = event->name;
    if (!str_strip_prefix(&module, "nn.Module: "))
        return;
    struct str class = module;
    bool is_numbered = str_take_last_digits(&class).len > 0 && str_strip_suffix(&class, "_");
    site_set(event->trace, site, KEY_MODULE, is_numbered ? class : module);
}

static void label_device(const struct event *event, struct site *site) {
    if (site->kind == 0 && event_has_arg(event, "Collective name"))
        site_set_kind(event->trace, site, KIND_COMMUNICATION);
    if (set_has(event->trace->request->numbers, NUMBER_COLLECTIVE)) {
        site_set(event->trace, site, KEY_COLLECTIVE, event_arg(event, "Collective name"));
        site_set(event->trace, site, KEY_PROCESS_GROUP, event_arg(event, "Process Group Name"));
    }
    site->element_size = (uint8_t)signature_type_size(event_arg(event, "dtype"));
}

static void label(const struct event *event, struct site *site) {
    if (site->scope == SCOPE_HOST)
        label_host(event, site);
    else if (site->scope == SCOPE_PYTHON)
        label_frame(event, site);
    else if (site->scope == SCOPE_DEVICE)
        label_device(event, site);
    site->marks_run = label_step(event->trace, site, "ProfilerStep") && site->scope == SCOPE_HOST;
    site->may_be_stub = site->marks_run;
    int64_t rank;
    if (decimal_count(event_arg(event, "rank"), &rank)) /* as tools that merge ranks write it */
        site_set(event->trace, site, KEY_RANK, event_arg(event, "rank"));
    pytorch_label_inputs(event, site);
}

/* Whether its events name their ranks. Those that do not then get the rank of their process, and
 * each rank is a job. */
static bool spread_ranks(struct trace *trace) {
    id_list ranks = {0}; /* by process */
    bool has_jobs = false;
    vec_each (site, &trace->sites) {
        has_jobs |= site->job != 0;
        if (site->rank != 0)
            *vec_slot(&ranks, site->process) = site->rank;
    }
    bool has_ranks = ranks.len > 0;
    for (size_t i = 0; has_ranks && !has_jobs && i < trace->sites.len; i++) {
        struct site *site = &trace->sites.at[i];
        if (site->rank == 0)
            site->rank = *vec_slot(&ranks, site->process);
        site->job = site->rank;
    }
    vec_free(&ranks);
    return has_ranks || has_jobs;
}

static void drop_untimed_spans(struct trace *trace, struct track *track) {
    size_t kept = 0;
    vec_each (span, &track->spans) {
        const struct site *site = span_site(trace, span);
        if (span->start != 0 || span->duration != 0 || site->scope != SCOPE_DEVICE ||
            site->role != ROLE_SPAN)
            track->spans.at[kept++] = *span;
        else
            trace_warn(trace, WARN_BAD_EVENT, span->place, "skipped '%.*s': its times are zero",
                       STR_BRIEF(trace_text(trace, site->name)));
    }
    track->spans.len = kept;
}

/* Kineto writes zeros for a kernel whose times the driver did not deliver. */
static void drop_untimed_kernels(struct trace *trace) {
    bool *has_kernels = mem_alloc(trace->tracks.len, sizeof *has_kernels);
    vec_each (site, &trace->sites)
        if (site->scope == SCOPE_DEVICE && site->role == ROLE_SPAN)
            has_kernels[site->track] = true;
    for (size_t i = 0; i < trace->tracks.len; i++)
        if (has_kernels[i])
            drop_untimed_spans(trace, &trace->tracks.at[i]);
    free(has_kernels);
}

static void note_job(struct origin *origin, const json_t *job) {
    static const struct {
        const char *field, *title;
        enum fact_kind kind;
    } facts[] = {{"world_size", WORLD_SIZE_FACT, FACT_SETUP},
                 {"pg_count", GROUP_COUNT_FACT, FACT_DETAIL},
                 {"backend", "backend", FACT_SETUP},
                 {"rank", "rank", FACT_DETAIL}};
    struct buf text = {0};
    for (size_t i = 0; i < ARRAY_LEN(facts); i++) {
        text.len = 0;
        tree_add_text(&text, json_object_get(job, facts[i].field));
        origin_note(origin, facts[i].kind, facts[i].title, buf_str(&text));
    }
    vec_free(&text);
}

static void label_rank(struct trace *trace, const json_t *number) {
    if (!json_is_integer(number))
        return;
    struct buf text = {0};
    tree_add_text(&text, number);
    uint32_t rank = trace_string(trace, buf_str(&text));
    vec_each (site, &trace->sites)
        site->rank = rank;
    vec_free(&text);
}

static void finish(const struct catalog *catalog) {
    struct trace *trace = catalog->trace;
    bool is_merged = spread_ranks(trace);
    pytorch_check_kernels(trace); /* first, since a kernel without times was not lost */
    drop_untimed_kernels(trace);
    pytorch_rehome_calls(trace);
    note_gpus(catalog);
    json_t *job = catalog_header(catalog, "distributedInfo");
    if (is_merged) /* the header is that of the first rank */
        json_object_del(job, "rank");
    note_job(trace->origins.at, job);
    label_rank(trace, json_object_get(job, "rank"));
    json_decref(job);
}

/* torch_npu writes -1 where there is none. */
static struct str unsigned_part(struct str value) {
    return str_take_digits(&value);
}

const struct dialect pytorch_dialect = {
    .name = "pytorch",
    .help = "PyTorch profiler trace",
    .args =
        (const struct dialect_arg[]){
            {"Input Dims", SHAPE_KEYS, .for_arguments = true},
            {"Input dims", SHAPE_KEYS, .for_arguments = true},
            {"Input type", SHAPE_KEYS, .for_arguments = true},
            {"Concrete Inputs", .for_arguments = true},
            {"rank"},
            {"Collective name", .for_numbers = BIT(NUMBER_COLLECTIVE)},
            {"Process Group Name", .for_numbers = BIT(NUMBER_COLLECTIVE)},
            {"dtype", .for_numbers = BIT(NUMBER_ELEMENTS_IN) | BIT(NUMBER_ELEMENTS_OUT)},
            {0}},
    .numbers = (const struct number_arg[]){{"correlation", NUMBER_CORRELATION},
                                           {"External id", NUMBER_EXTERNAL_ID},
                                           {"bytes", NUMBER_BYTES},
                                           {"Seq", NUMBER_COLLECTIVE},
                                           {"Group size", NUMBER_GROUP_SIZE},
                                           {"In msg nelems", NUMBER_ELEMENTS_IN},
                                           {"Out msg nelems", NUMBER_ELEMENTS_OUT},
                                           {"Sequence number", NUMBER_SEQUENCE, unsigned_part},
                                           {"Fwd thread id", NUMBER_FORWARD_THREAD},
                                           {0}},
    .own_numbers = BIT(NUMBER_CORRELATION) | BIT(NUMBER_EXTERNAL_ID),
    .rare_numbers = BIT(NUMBER_EXTERNAL_ID),
    .marks = (const char *const[]){"Collective name", NULL},
    .header_keys = (const char *const[]){"schemaVersion", "deviceProperties", NULL},
    .is_sign = is_sign,
    .is_weak_sign = is_weak_sign,
    .label_job = label_job,
    .lanes = LANES_PYTORCH,
    .label = label,
    .finish = finish,
    .dispatches_ops = true,
};
