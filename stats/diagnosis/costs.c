#include "stats/diagnosis/costs.h"

#include "stats/analyses/gpu_time.h"
#include "stats/diagnosis/host_costs.h"

/* A first kernel that waited longer than this stood behind work from before the recording. */
enum { LONGEST_OWN_QUEUE_NS = 1000000 };

struct device_work {
    const struct span *span;
    uint32_t launch, launcher, source; /* those parts of its context */
};

static inline bool starts_earlier(const struct device_work *a, const struct device_work *b) {
    return span_compare(a->span, b->span) < 0;
}

#define SORT_ITEM struct device_work
#define SORT_PRECEDES starts_earlier
#include "base/merge_sort.h"

struct costs {
    ledger_list ledgers;

    /* Of the input in hand. */
    struct site_duty *duties;
    VEC(struct device_work) work;
    blocking_list blocking;
    struct interval recorded; /* from the first span to the last, on its host or a device */
    struct ledger table[SCOPE_COUNT];
};

static void begin(void *state, const struct fold *fold) {
    struct costs *s = state;
    s->duties = duties_of_sites(fold->trace);
    s->recorded = (struct interval){INT64_MAX, INT64_MIN};
}

/* A copy to or from the host that ends inside its own call has kept the host waiting. */
static void note_work(struct costs *s, const struct fold *fold, const struct span *span,
                      const struct context *context) {
    struct device_work work = {span, context->of[CONTEXT_LAUNCH], context->of[CONTEXT_LAUNCHER],
                               context->of[CONTEXT_SOURCE]};
    vec_push(&s->work, work);
    const struct span *call =
        is_a_launch(work.launch) ? walk_host_span(fold->walk, work.launch - 1) : NULL;
    if (!call || s->duties[call->site].duty != DUTY_TRANSFER || span_end(span) > span_end(call))
        return;
    struct str name = trace_text(fold->trace, span_site(fold->trace, span)->name);
    uint32_t op = (work.launcher != 0 ? &fold->trace->sites.at[work.launcher - 1]
                                      : span_site(fold->trace, call))
                      ->op;
    if (str_find(name, "toH") || str_find(name, "Hto") || str_find(name, "Host"))
        vec_push(&s->blocking, (struct blocking_call){call, op, work.source});
}

static void add_slice(void *state, const struct fold *fold, const struct slice *slice,
                      MAYBE_UNUSED const uint32_t *groups) {
    struct costs *s = state;
    enum scope scope = slice->track->scope;
    for (size_t i = 0; (scope == SCOPE_HOST || scope == SCOPE_DEVICE) && i < slice->count; i++) {
        const struct span *span = &slice->spans[i];
        const struct context *context = &slice->contexts[i];
        intervals_widen(&s->recorded, (struct interval){span->start, span_end(span)});
        bool is_mostly_its_children =
            slice->self[i] < span->duration / 2; /* as a TPU's `while` is */
        if (scope == SCOPE_DEVICE && !is_mostly_its_children && fold_is_in_window(fold, span))
            note_work(s, fold, span, context);
        if (s->duties[span->site].duty != DUTY_WAIT)
            continue;
        uint32_t parent = context->of[CONTEXT_PARENT];
        bool is_in_op = str_find(trace_text(fold->trace, parent), "::") != NULL;
        vec_push(&s->blocking,
                 (struct blocking_call){span, is_in_op ? parent : span_site(fold->trace, span)->op,
                                        context->of[CONTEXT_SOURCE]});
    }
}

/* One recording */

struct examination {
    struct costs *costs;
    const struct fold *fold;
    const struct gpu_details *gpu;
    struct ledger ledger;
    size_t device; /* the busiest, if the ledger is on one */
};

static void choose_device(struct examination *e) {
    uint64_t most = 0;
    for (size_t i = 0;
         scopes_allow(e->fold->query->scopes, SCOPE_DEVICE) && i < e->gpu->devices.all.len; i++) {
        const struct device *device = &e->gpu->devices.all.at[i];
        const interval_list *busy = &device_busy(device)->intervals;
        uint64_t length = intervals_length(busy->at, busy->len);
        if (device->recording != e->ledger.origin || length <= most)
            continue;
        most = length;
        e->device = i;
        e->ledger.device = device->name;
        e->ledger.is_on_device = true;
    }
}

static bool is_own(const struct examination *e, const struct device_work *work) {
    return e->gpu->devices.of_sites[work->span->site].device == e->device;
}

/* What lies before this is the tail of earlier work, which the trace does not have. */
static int64_t earliest_start(const struct examination *e) {
    vec_each (work, &e->costs->work) {
        if (!is_own(e, work))
            continue;
        bool has_queued =
            is_a_launch(work->launch) &&
            work->span->start - span_end(walk_host_span(e->fold->walk, work->launch - 1)) >
                LONGEST_OWN_QUEUE_NS;
        return has_queued || work->launch == LAUNCHED_BEFORE_CAPTURE ? work->span->start
                                                                     : INT64_MIN;
    }
    return INT64_MIN;
}

static void find_windows(struct examination *e) {
    const struct query *query = e->fold->query;
    const struct recording_runs *runs = &e->fold->walk->runs.recordings.at[e->ledger.origin];
    interval_list *windows = &e->ledger.windows;
    if (e->ledger.is_on_device)
        vec_append(windows, e->gpu->of_devices[e->device].windows.at,
                   e->gpu->of_devices[e->device].windows.len);
    else
        vec_each (marker, &runs->markers)
            vec_push(windows, marker->time);
    vec_extend(windows, runs->markers.len);
    if (runs->markers.len == 0)
        vec_push(windows, e->costs->recorded);
    int64_t from = e->ledger.is_on_device ? earliest_start(e) : INT64_MIN;
    int64_t first_start = e->fold->walk->first_start,
            to = query->has_to ? first_start + query->to : INT64_MAX;
    from = query->has_from ? MAX(from, first_start + query->from) : from;
    vec_each (window, windows) {
        window->from = MAX(window->from, from);
        from = window->to = MAX(MIN(window->to, to), window->from);
    }
}

static struct cost_key key_of_work(const struct examination *e, const struct device_work *work,
                                   enum kind kind) {
    const struct trace *trace = e->fold->trace;
    struct cost_key key = {kind == KIND_COMMUNICATION ? COST_COMMUNICATION : COST_COPY, A_KERNEL,
                           span_site(trace, work->span)->op, .source = work->source,
                           .family = family_of_span(e->fold, work->span)};
    uint32_t launcher = work->launcher != 0 ? trace->sites.at[work->launcher - 1].op : 0;
    if (kind != KIND_COMPUTE)
        return key;
    key.kind = op_only_copies(trace_text(trace, launcher)) ? COST_COPY : COST_HOT_OP;
    if (str_find(trace_text(trace, launcher), "::")) {
        key.subject_kind = A_LAUNCHER;
        key.subject = launcher;
    }
    return key;
}

/* Of spans that run side by side, the earlier has the instant. Compute hides the other kinds. */
static void charge_work(struct examination *e, enum kind kind) {
    const struct device *device = &e->gpu->devices.all.at[e->device];
    const interval_list *windows = &e->ledger.windows;
    int64_t reach = INT64_MIN;
    uint32_t first_run = 0;
    vec_each (work, &e->costs->work) {
        if (!is_own(e, work) || e->gpu->devices.of_sites[work->span->site].kind != kind ||
            span_end(work->span) <= reach)
            continue;
        struct interval own = {MAX(work->span->start, reach), span_end(work->span)};
        reach = own.to;
        while (first_run < windows->len && windows->at[first_run].to <= own.from)
            first_run++;
        for (uint32_t run = first_run; run < windows->len && windows->at[run].from < own.to;
             run++) {
            int64_t from = MAX(own.from, windows->at[run].from),
                    to = MIN(own.to, windows->at[run].to);
            int64_t hidden = kind > 0 ? coverage_between(&device->up_to[kind - 1], from, to) : 0;
            ledger_charge(&e->ledger, key_of_work(e, work, kind), run,
                          coverage_between(&device->up_to[kind], from, to) - hidden);
        }
    }
}

/* Without markers, `opstat gpu` does not judge the time before the first span and after the last.
 */
static interval_list idle_for_host(const struct examination *e) {
    const struct device_detail *detail = &e->gpu->of_devices[e->device];
    const interval_list *busy = &device_busy(&e->gpu->devices.all.at[e->device])->intervals;
    bool has_edges = detail->has_launches && e->fold->tally->origins.at[e->ledger.origin].runs == 0;
    interval_list idle = {0};
    if (has_edges)
        vec_push(&idle, (struct interval){INT64_MIN, busy->at->from});
    vec_append(&idle, detail->hosts_fault.at, detail->hosts_fault.len);
    if (has_edges)
        vec_push(&idle, (struct interval){vec_last(busy).to, INT64_MAX});
    return idle;
}

static void charge_host(struct examination *e, const interval_list *times) {
    struct host_cursor cursor;
    host_cursor_init(&cursor, e->fold->trace, e->costs->duties, &e->fold->walk->runs,
                     e->ledger.origin);
    blocking_list blocking = {0};
    vec_each (call, &e->costs->blocking)
        if (runs_recording(&e->fold->walk->runs, call->span->site) == e->ledger.origin)
            vec_push(&blocking, *call);
    struct host_judge judge = {e->fold, &e->ledger, &cursor, &blocking};
    size_t first = 0;
    for (uint32_t run = 0; run < e->ledger.windows.len; run++) {
        struct interval window = e->ledger.windows.at[run];
        while (first < times->len && times->at[first].to <= window.from)
            first++;
        for (size_t i = first; i < times->len && times->at[i].from < window.to; i++)
            host_charge(&judge,
                        (struct interval){MAX(times->at[i].from, window.from),
                                          MIN(times->at[i].to, window.to)},
                        run);
    }
    vec_free(&blocking);
    host_cursor_free(&cursor);
}

static void charge_device(struct examination *e) {
    for (enum kind kind = 0; kind < KIND_COUNT; kind++)
        charge_work(e, kind);
    const struct coverage *busy = device_busy(&e->gpu->devices.all.at[e->device]);
    vec_each (window, &e->ledger.windows)
        vec_push(&e->ledger.idle,
                 window->to - window->from - coverage_between(busy, window->from, window->to));
    interval_list idle = idle_for_host(e);
    charge_host(e, &idle);
    vec_free(&idle);
}

static void examine(struct costs *s, const struct fold *fold, const struct gpu_details *gpu,
                    uint32_t recording) {
    struct examination e = {
        s,
        fold,
        gpu,
        {.origin = recording, .has_frames = fold->tally->scopes[SCOPE_PYTHON].has_spans}};
    choose_device(&e);
    find_windows(&e);
    if (e.ledger.is_on_device)
        charge_device(&e);
    else
        charge_host(&e, &e.ledger.windows);
    tuples_free(&e.ledger.index);
    vec_push(&s->ledgers, e.ledger);
}

/* A ready-made table */

static void add_row(void *state, const struct fold *fold, const struct placed_row *row) {
    struct costs *s = state;
    const struct context none = {0};
    struct cost_key key = {.kind = COST_HOT_OP,
                           .subject_kind = row->site->scope == SCOPE_DEVICE ? A_KERNEL : AN_OP,
                           .subject = row->site->op,
                           .family = key_value(fold->grouper.keys, KEY_FAMILY, row->site, &none)};
    if (key.subject != 0 && !str_is(trace_text(fold->trace, key.subject), "..."))
        ledger_charge(&s->table[row->site->scope], key, 0, row->measures.value[MEASURE_SELF]);
}

static void keep_table(struct costs *s, const struct fold *fold) {
    enum scope scope = s->table[SCOPE_DEVICE].costs.len > 0 ? SCOPE_DEVICE : SCOPE_HOST;
    struct ledger ledger = s->table[scope];
    s->table[scope] = (struct ledger){0};
    ledger.is_table = true;
    ledger.is_on_device = scope == SCOPE_DEVICE;
    vec_push(&ledger.windows, (struct interval){0, (int64_t)MIN(fold->tally->scopes[scope].self,
                                                                (double)DECIMAL_LIMIT)});
    vec_push(&s->ledgers, ledger);
}

static int by_end(const void *left, const void *right) {
    const struct span *a = ((const struct blocking_call *)left)->span,
                      *b = ((const struct blocking_call *)right)->span;
    return span_end(a) != span_end(b) ? ORDER(span_end(a), span_end(b)) : ORDER(a->place, b->place);
}

static void end(void *state, const struct fold *fold) {
    struct costs *s = state;
    struct gpu_details gpu = gpu_take_details(fold);
    merge_sort(s->work.at, s->work.len);
    vec_sort(&s->blocking, by_end);
    for (uint32_t i = 0; s->recorded.from <= s->recorded.to && i < fold->walk->runs.recordings.len;
         i++)
        examine(s, fold, &gpu, i);
    if (!fold->walk)
        keep_table(s, fold);
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        ledger_free(&s->table[scope]);
    gpu_details_free(&gpu);
    free(s->duties);
    vec_free(&s->work);
    vec_free(&s->blocking);
}

static void merge(void *state, void *later, const struct merging *merging) {
    ledger_list *ledgers = state, *more = later;
    vec_each (ledger, more) {
        ledger->origin += merging->first_origin;
        ledger->device = merging_string(merging, ledger->device);
        vec_each (cost, &ledger->costs) {
            uint32_t *strings[] = {&cost->key.subject, &cost->key.next_op, &cost->key.source,
                                   &cost->key.family, &cost->key.neighbour};
            for (size_t i = 0; i < ARRAY_LEN(strings); i++)
                *strings[i] = merging_string(merging, *strings[i]);
        }
        vec_push(ledgers, *ledger);
    }
    more->len = 0;
}

static void release(void *state) {
    ledger_list *ledgers = state;
    vec_each (ledger, ledgers)
        ledger_free(ledger);
    vec_free(ledgers);
}

const struct analysis costs_analysis = {
    .keys = BIT(KEY_SOURCE) | BIT(KEY_PARENT) | BIT(KEY_LAUNCHER),
    .site_keys = BIT(KEY_DEVICE) | BIT(KEY_NODE) | BIT(KEY_SIMD) | BIT(KEY_NNPA),
    .context = BIT(CONTEXT_RUN) | BIT(CONTEXT_LAUNCH),
    .state_size = sizeof(struct costs),
    .begin = begin,
    .slice = add_slice,
    .row = add_row,
    .end = end,
    .merge = merge,
    .release = release,
};

void costs_add(struct query *query) {
    size_t selection = gpu_add_with_details(query);
    query->selections.at[selection].scopes =
        (query->scopes != 0 ? query->scopes : ALL_SCOPES) & (BIT(SCOPE_HOST) | BIT(SCOPE_DEVICE));
    query_add(query, selection, &costs_analysis, NULL);
}
