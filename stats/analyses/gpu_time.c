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
    struct device_notes *notes;    /* by device */
    struct device_detail *details; /* likewise */
    struct interval host;          /* from its first start to its last end */
};

static void begin(void *state, const struct fold *fold) {
    struct gpu_state *s = state;
    if (!fold->walk || !trace_has_scope(fold->trace, SCOPE_DEVICE))
        return;
    s->host = (struct interval){INT64_MAX, INT64_MIN};
    devices_init(&s->devices, fold->trace, &fold->walk->runs);
    s->notes = mem_alloc(s->devices.all.len, sizeof *s->notes);
    s->details = mem_alloc(s->devices.all.len, sizeof *s->details);
}

static bool is_before_runs(const struct walk *walk, const struct span *span, uint32_t launch) {
    if (launch == LAUNCHED_BEFORE_CAPTURE)
        return true;
    const struct recording_runs *runs =
        &walk->runs.recordings.at[runs_recording(&walk->runs, span->site)];
    int64_t start = (launch != 0 ? walk_host_span(walk, launch - 1) : span)->start;
    return runs->markers.len > 0 && start < runs->markers.at->time.from;
}

static struct device_notes *notes_on(const struct gpu_state *s, const struct span *span) {
    return &s->notes[s->devices.of_sites[span->site].device];
}

static void note_span(struct gpu_state *s, const struct fold *fold, const struct slice *slice,
                      size_t index) {
    const struct span *span = &slice->spans[index];
    devices_add(&s->devices, slice->track, span);
    struct device_notes *notes = notes_on(s, span);
    uint32_t run = slice->contexts[index].of[CONTEXT_RUN],
             launch = slice->contexts[index].of[CONTEXT_LAUNCH];
    if (run != 0 || is_before_runs(fold->walk, span, launch)) {
        while (notes->run_ends.len <= run)
            vec_push(&notes->run_ends, NO_END);
        notes->run_ends.at[run] = MAX(notes->run_ends.at[run], span_end(span));
    }
    s->details[notes - s->notes].has_launches |= is_a_launch(launch);
    if (!s->times.settings.finds_causes)
        return;
    if (notes->track != slice->track)
        notes->reach = NO_END;
    if (span->start > notes->reach)
        vec_push(&notes->gap_ends, (struct gap_end){span, launch});
    notes->track = slice->track;
    notes->reach = MAX(notes->reach, span_end(span));
}

static void add_slice(void *state, const struct fold *fold, const struct slice *slice,
                      const uint32_t *groups) {
    struct gpu_state *s = state;
    bool needs_host = s->notes && fold->tally->origins.at->runs == 0;
    for (size_t i = 0; needs_host && slice->track->scope == SCOPE_HOST && i < slice->count; i++)
        if (fold_is_in_window(fold, &slice->spans[i]))
            intervals_widen(&s->host,
                            (struct interval){slice->spans[i].start, span_end(&slice->spans[i])});
    for (size_t i = 0; slice->track->scope == SCOPE_DEVICE && i < slice->count; i++) {
        if (groups[i] != 0)
            note_span(state, fold, slice, i);
        else if (fold_is_in_window(fold, &slice->spans[i]))
            notes_on(state, &slice->spans[i])->left_out++;
    }
}

/* One device at the end */

struct device_cutter {
    struct gpu_times *times;
    const struct fold *fold;
    const struct device *device;
    const struct device_notes *notes;
    const struct recording_runs *runs;
    struct origin *origin;
    struct device_detail *detail;
    struct idle_judge judge;
};

static bool is_wanted(const struct device_cutter *c, uint32_t run) {
    if (run != 0)
        return origin_sample_of(c->origin, run) != NO_SAMPLE;
    const struct query *query = c->fold->query;
    return query_has_run(query, c->origin, 0) &&
           conditions_allow(&query->filters, KEY_RUN, STR_NULL, c->fold->trace->err) &&
           conditions_allow(&query->filters, KEY_STEP, STR_NULL, c->fold->trace->err);
}

static void add_to_window(struct device_cutter *c, struct gpu_window *window,
                          struct interval part) {
    if (!is_wanted(c, window->run))
        return;
    int64_t wall = part.to - part.from, busy = 0;
    window->time[GPU_WALL] += wall;
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        int64_t covered = coverage_between(&c->device->up_to[kind], part.from, part.to);
        window->time[GPU_COMPUTE + kind] += covered - busy;
        busy = covered;
    }
    window->time[GPU_IDLE] += wall - busy;
    if (c->times->settings.finds_causes)
        idle_judge_gaps(&c->judge, part, window->run, &window->time[GPU_IDLE_HOST]);
}

/* What --from and --to leave of a run's marker. It may end before it begins. */
static struct interval marker_of(const struct device_cutter *c, uint32_t run) {
    const struct query *query = c->fold->query;
    int64_t first_start = c->fold->walk->first_start;
    struct interval time = c->runs->markers.at[run - 1].time;
    if (query->has_from)
        time.from = MAX(time.from, first_start + query->from);
    if (query->has_to)
        time.to = MIN(time.to, first_start + query->to);
    return time;
}

/* When the last device span of a run ended; for run 0, of those launched before run 1. */
static int64_t end_of_work(const struct device_cutter *c, uint32_t run) {
    return run < c->notes->run_ends.len ? c->notes->run_ends.at[run] : NO_END;
}

/* A device that began with a backlog was busy before its first span here, and not idle. */
static struct interval wall_of(const struct device_cutter *c) {
    const interval_list *busy = &device_busy(c->device)->intervals;
    struct interval wall = {busy->at[0].from, vec_last(busy).to};
    for (uint32_t run = 1; run <= c->runs->markers.len; run++) {
        struct interval marker = marker_of(c, run);
        if (marker.from <= marker.to)
            intervals_widen(&wall, marker);
    }
    if (end_of_work(c, 0) != NO_END)
        wall.from = busy->at[0].from;
    return wall;
}

static void note_length(const struct device_cutter *c, uint32_t run, int64_t length) {
    time_list *lengths = &c->origin->window_lengths;
    vec_extend(lengths, c->origin->runs);
    lengths->at[run - 1] = MAX(lengths->at[run - 1], length);
}

/* A device may lag the host by several steps, so a run lasts until its work is done. */
static void cut_into_runs(struct device_cutter *c) {
    const struct gpu_window blank = {c->device->recording, 0, c->device->rank, c->device->name};
    struct gpu_window rest = blank;
    int64_t done = c->judge.wall.from, free_from = MAX(done, end_of_work(c, 0));
    for (uint32_t run = 1; run <= c->runs->markers.len; run++) {
        struct interval marker = marker_of(c, run);
        if (marker.from > marker.to && end_of_work(c, run) == NO_END)
            continue;
        struct interval part = {MIN(MAX(marker.from, free_from), c->judge.wall.to)};
        part.to = MAX(part.from, MAX(marker.to, end_of_work(c, run)));
        add_to_window(c, &rest, (struct interval){done, part.from});
        done = free_from = part.to;
        *vec_slot(&c->detail->windows, run - 1) = part;

        struct gpu_window window = blank;
        window.run = run;
        add_to_window(c, &window, part);
        if (is_wanted(c, run))
            vec_push(&c->times->windows, window);
        if (c->times->settings.times_runs)
            note_length(c, run, part.to - part.from);
    }
    add_to_window(c, &rest, (struct interval){done, c->judge.wall.to});
    if (rest.time[GPU_WALL] > 0)
        vec_push(&c->times->windows, rest);
    c->times->left_out += c->notes->left_out;
}

static void take_waits(struct device_cutter *c) {
    struct host_waits waits = {0};
    idle_judge_finish(&c->judge, &waits);
    for (uint32_t i = 1; i <= intern_count(&waits.index); i++) {
        struct wait_key key = host_waits_key(&waits, i);
        vec_push(&c->times->waits,
                 (struct host_wait){c->device->recording, key.run, key.op, waits.times.at[i]});
    }
    host_waits_free(&waits);
    if (c->judge.slowest.time > c->times->slowest_launch.time)
        c->times->slowest_launch = c->judge.slowest;
}

/* Returns its wall time. */
static struct interval end_device(struct gpu_state *s, const struct fold *fold, size_t index) {
    const struct device *device = &s->devices.all.at[index];
    struct device_notes *notes = &s->notes[index];
    struct device_cutter c = {&s->times,
                              fold,
                              device,
                              notes,
                              &fold->walk->runs.recordings.at[device->recording],
                              &fold->tally->origins.at[device->recording],
                              &s->details[index]};
    const struct span *last_marker =
        c.runs->markers.len > 0 ? vec_last(&c.runs->markers).span : NULL;
    c.judge = (struct idle_judge){fold->walk,
                                  &device_busy(device)->intervals,
                                  &notes->gap_ends,
                                  wall_of(&c),
                                  c.detail->has_launches,
                                  last_marker ? span_site(fold->trace, last_marker)->thread : 0,
                                  s->times.settings.keeps_details ? &c.detail->hosts_fault : NULL};
    idle_judge_init(&c.judge);
    cut_into_runs(&c);
    take_waits(&c);
    return c.judge.wall;
}

static void end(void *state, const struct fold *fold) {
    struct gpu_state *s = state;
    devices_finish(&s->devices);
    struct interval all = {INT64_MAX, INT64_MIN};
    for (size_t i = 0; i < s->devices.all.len; i++) {
        if (device_busy(&s->devices.all.at[i])->intervals.len > 0)
            intervals_widen(&all, end_device(s, fold, i));
        vec_free(&s->notes[i].run_ends);
        vec_free(&s->notes[i].gap_ends);
    }
    if (all.from <= all.to && s->host.from <= s->host.to) {
        s->times.host_before = MAX((double)all.from - (double)s->host.from, 0);
        s->times.with_devices = (double)all.to - (double)all.from;
        s->times.host_after = MAX((double)s->host.to - (double)all.to, 0);
    }
    free(s->notes);
    if (!s->times.settings.keeps_details)
        gpu_details_free(&(struct gpu_details){s->devices, s->details});
}

static void merge(void *state, void *later, const struct merging *merging) {
    struct gpu_times *times = state, *more = later;
    times->left_out += more->left_out;
    times->host_before += more->host_before;
    times->with_devices += more->with_devices;
    times->host_after += more->host_after;
    if (more->slowest_launch.time > times->slowest_launch.time)
        times->slowest_launch = (struct slow_launch){
            more->slowest_launch.time, merging_string(merging, more->slowest_launch.op)};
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

static int by_origin(const void *left, const void *right) {
    const struct gpu_window *a = left, *b = right;
    if (a->origin != b->origin)
        return ORDER(a->origin, b->origin);
    return a->device != b->device ? ORDER(a->device, b->device) : ORDER(a->run - 1, b->run - 1);
}

static void finish(void *state, struct tally *tally) {
    struct gpu_times *times = state;
    vec_sort(&times->windows, by_origin);
    int64_t wall = 0;
    vec_each (window, &times->windows)
        tally->overflowed |= __builtin_add_overflow(wall, window->time[GPU_WALL], &wall);
}

static void release(void *state) {
    struct gpu_times *times = state;
    vec_free(&times->windows);
    vec_free(&times->waits);
}

const struct analysis gpu_analysis = {
    .site_keys = BIT(KEY_DEVICE),
    .context = BIT(CONTEXT_RUN) | BIT(CONTEXT_LAUNCH),
    .state_size = sizeof(struct gpu_state),
    .settings_size = sizeof(struct gpu_settings),
    .begin = begin,
    .slice = add_slice,
    .end = end,
    .merge = merge,
    .finish = finish,
    .release = release,
};

static void add_with(struct query *query, bool is_filtered, struct gpu_settings settings) {
    struct selection *selection = query_select(query, 0);
    selection->scopes = BIT(SCOPE_DEVICE);
    selection->is_under &= is_filtered;
    /* A run's window begins where that of the run before it ends, wanted or not. */
    selection->takes_all_runs = true;
    selection->filters.len = 0;
    vec_each (filter, &query->filters)
        if (is_filtered && !set_has(RUN_KEYS, filter->key))
            vec_push(&selection->filters, *filter);
    bool is_whole = selection->filters.len == 0 && !selection->is_under;
    settings.times_runs = is_whole && !query->has_from && !query->has_to;
    query_add(query, query->selections.len - 1, &gpu_analysis, &settings);
}

void gpu_add(struct query *query, bool is_filtered, bool finds_causes) {
    add_with(query, is_filtered, (struct gpu_settings){finds_causes});
}

size_t gpu_add_with_details(struct query *query) {
    add_with(query, false, (struct gpu_settings){.finds_causes = true, .keeps_details = true});
    return query->selections.len - 1;
}

struct gpu_details gpu_take_details(const struct fold *fold) {
    const struct gpu_state *s = fold_state(fold, &gpu_analysis);
    return (struct gpu_details){s->devices, s->details};
}

void gpu_details_free(struct gpu_details *details) {
    for (size_t i = 0; i < details->devices.all.len; i++) {
        vec_free(&details->of_devices[i].windows);
        vec_free(&details->of_devices[i].hosts_fault);
    }
    free(details->of_devices);
    devices_free(&details->devices);
}
