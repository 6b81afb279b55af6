#include "stats/analyses/gpu_time.h"

#include "stats/fold.h"
#include "stats/timeline/devices.h"
#include "stats/timeline/idle.h"

/* What is noted of one device beside its intervals. */
struct device_notes {
    VEC(int64_t) run_ends; /* by run; the one for 0 is of the work launched before run 1 */
    gap_end_list gap_ends;
    const struct track *track; /* the latest, and how far its spans reach so far */
    int64_t reach;
    uint64_t left_out;
};

#define NO_END INT64_MIN

static_assert(GPU_COMPUTE + KIND_COUNT == GPU_IDLE, "a window has a time for each kind");
static_assert(GPU_IDLE_HOST + IDLE_CAUSE_COUNT == GPU_TIME_COUNT, "and then one for each cause");

struct gpu_state {
    struct gpu_times times;
    struct devices devices;
    struct device_notes *notes; /* by device */
};

static void begin(void *state, const struct fold *fold) {
    struct gpu_state *s = state;
    if (!fold->walk || !trace_has_scope(fold->trace, SCOPE_DEVICE))
        return;
    devices_init(&s->devices, fold->trace);
    s->notes = mem_alloc(s->devices.all.len, sizeof *s->notes);
}

static bool is_before_runs(const struct walk *walk, const struct span *span, uint32_t launch) {
    if (launch == LAUNCHED_BEFORE_CAPTURE)
        return true;
    return (launch != 0 ? walk_host_span(walk, launch - 1) : span)->start < walk->runs.first_start;
}

static struct device_notes *notes_on(const struct gpu_state *s, const struct span *span) {
    return &s->notes[s->devices.of_sites[span->site].device];
}

static void note_span(struct gpu_state *s, const struct fold *fold, const struct slice *slice,
                      size_t index) {
    const struct span *span = &slice->spans[index];
    devices_add(&s->devices, slice->track, span);
    if (!s->times.finds_causes)
        return;
    struct device_notes *notes = notes_on(s, span);
    uint32_t run = slice->contexts[index].of[CONTEXT_RUN],
             launch = slice->contexts[index].of[CONTEXT_LAUNCH];
    if (run != 0 || is_before_runs(fold->walk, span, launch)) {
        while (notes->run_ends.len <= run)
            vec_push(&notes->run_ends, NO_END);
        notes->run_ends.at[run] = MAX(notes->run_ends.at[run], span_end(span));
    }
    if (notes->track != slice->track)
        notes->reach = NO_END;
    if (span->start > notes->reach)
        vec_push(&notes->gap_ends, (struct gap_end){span, launch});
    notes->track = slice->track;
    notes->reach = MAX(notes->reach, span_end(span));
}

static void add_slice(void *state, const struct fold *fold, const struct slice *slice,
                      const uint32_t *groups) {
    for (size_t i = 0; slice->track->scope == SCOPE_DEVICE && i < slice->count; i++) {
        if (groups[i] != 0)
            note_span(state, fold, slice, i);
        else if (fold_is_in_window(fold, &slice->spans[i]))
            notes_on(state, &slice->spans[i])->left_out++;
    }
}

/* One device at the end */

struct cutting {
    struct gpu_times *times;
    const struct fold *fold;
    const struct device *device;
    struct idle_judge *judge; /* NULL if no causes are wanted */
};

static void add_to_window(const struct cutting *c, struct gpu_window *window,
                          struct interval part) {
    int64_t wall = part.to - part.from, busy = 0;
    window->time[GPU_WALL] += wall;
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        int64_t covered = coverage_between(&c->device->up_to[kind], part.from, part.to);
        window->time[GPU_COMPUTE + kind] += covered - busy;
        busy = covered;
    }
    window->time[GPU_IDLE] += wall - busy;
    if (c->judge)
        idle_judge_gaps(c->judge, part, window->run, &window->time[GPU_IDLE_HOST]);
}

static bool is_wanted(const struct cutting *c, uint32_t run) {
    const struct fold *fold = c->fold;
    bool is_untimed = run != 0 && origin_sample_of(fold->tally->origins.at, run) == NO_SAMPLE;
    return !is_untimed && query_has_run(fold->query, fold->tally->origins.at, run) &&
           query_filters_keep_run(fold->query, run, fold->trace->err);
}

/* The host's step is no bound, since a device may lag it by several steps. */
static void cut_into_runs(const struct cutting *c, const struct device_notes *notes) {
    const interval_list *busy = &device_busy(c->device)->intervals;
    struct gpu_window rest = {.rank = c->device->rank, .device = c->device->name};
    const struct gpu_window blank = rest;
    int64_t first = busy->at[0].from;
    int64_t from = notes->run_ends.len > 0 ? MAX(first, notes->run_ends.at[0]) : first;
    if (is_wanted(c, 0))
        add_to_window(c, &rest, (struct interval){first, from});
    for (uint32_t run = 1; run < notes->run_ends.len; run++) {
        struct interval part = {from, MAX(from, notes->run_ends.at[run])};
        from = part.to;
        if (notes->run_ends.at[run] == NO_END || !is_wanted(c, run))
            continue;
        struct gpu_window window = blank;
        window.run = run;
        add_to_window(c, &window, part);
        vec_push(&c->times->windows, window);
    }
    if (is_wanted(c, 0))
        add_to_window(c, &rest, (struct interval){from, vec_last(busy).to});
    if (rest.time[GPU_WALL] > 0)
        vec_push(&c->times->windows, rest);
    c->times->left_out += notes->left_out;
}

static void take_waits(struct gpu_times *times, const struct host_waits *waits) {
    for (uint32_t i = 1; i <= intern_count(&waits->index); i++) {
        struct wait_key key = host_waits_key(waits, i);
        vec_push(&times->waits, (struct host_wait){0, key.run, key.op, waits->times.at[i]});
    }
}

static void end(void *state, const struct fold *fold) {
    struct gpu_state *s = state;
    devices_finish(&s->devices);
    struct host_waits waits = {0};
    for (size_t i = 0; i < s->devices.all.len; i++) {
        const struct device *device = &s->devices.all.at[i];
        struct idle_judge judge;
        idle_judge_init(&judge, fold->walk, &device_busy(device)->intervals, &s->notes[i].gap_ends);
        if (device_busy(device)->intervals.len > 0)
            cut_into_runs(
                &(struct cutting){&s->times, fold, device, s->times.finds_causes ? &judge : NULL},
                &s->notes[i]);
        idle_judge_finish(&judge, &waits);
        vec_free(&s->notes[i].run_ends);
        vec_free(&s->notes[i].gap_ends);
    }
    take_waits(&s->times, &waits);
    host_waits_free(&waits);
    devices_free(&s->devices);
    free(s->notes);
}

static void merge(void *state, void *later, const struct merging *merging) {
    struct gpu_times *times = state, *more = later;
    times->left_out += more->left_out;
    vec_each (window, &more->windows) {
        window->origin += merging->first_origin;
        window->rank = merging_string(merging, window->rank);
        window->device = merging_string(merging, window->device);
        vec_push(&times->windows, *window);
    }
    vec_each (wait, &more->waits) {
        wait->origin += merging->first_origin;
        wait->op = merging_string(merging, wait->op);
        vec_push(&times->waits, *wait);
    }
}

static bool finish(void *state) {
    int64_t wall = 0;
    vec_each (window, &((struct gpu_times *)state)->windows)
        if (__builtin_add_overflow(wall, window->time[GPU_WALL], &wall))
            return false;
    return true;
}

static void release(void *state) {
    struct gpu_times *times = state;
    vec_free(&times->windows);
    vec_free(&times->waits);
}

const struct analysis gpu_analysis = {
    .site_keys = BIT(KEY_DEVICE),
    .state_size = sizeof(struct gpu_state),
    .settings_size = sizeof(bool),
    .begin = begin,
    .slice = add_slice,
    .end = end,
    .merge = merge,
    .finish = finish,
    .release = release,
};

void gpu_add(struct query *query, bool is_filtered, bool finds_causes) {
    struct selection *selection = query_select(query, 0);
    selection->scopes = BIT(SCOPE_DEVICE);
    selection->is_under &= is_filtered;
    /* A run's window begins where that of the run before it ends, wanted or not. */
    selection->takes_all_runs = true;
    selection->filters.len = 0;
    vec_each (filter, &query->filters)
        if (is_filtered && filter->key != KEY_RUN)
            vec_push(&selection->filters, *filter);
    if (finds_causes)
        query->context |= BIT(CONTEXT_RUN) | BIT(CONTEXT_LAUNCH);
    query_add(query, query->selections.len - 1, &gpu_analysis, &finds_causes);
}
