#include "stats/analyses/levels.h"

#include "base/id_map.h"
#include "stats/analyses/owners.h"

/* What became of an event's block. Any other value is the index of the event that freed it. */
enum { NO_BLOCK = 0 };
#define NEVER_FREED UINT32_MAX

struct levels_state {
    struct levels levels;
    struct owners owners;
};

/* One device on the way through the events. */
struct follower {
    struct level level;
    const struct recording_runs *runs;
    struct interval window; /* in which the peak is looked for */
    int64_t now;
    bool is_started, is_in_window;
    uint32_t events_at_peak; /* how many of the trace's had happened */
    struct id_map blocks;    /* by address: 1 + the latest event that allocated there */
    time_list run_levels;    /* at the end of each run so far */
};

struct replay {
    const struct fold *fold;
    struct levels_state *state;
    VEC(struct follower) followers;
    uint32_t *follower_of_site; /* 1 + its index, or 0 */
    uint32_t *freed_by;         /* by event */
    struct interval time;       /* of all events */
};

static struct interval window_of(const struct fold *fold, const struct recording_runs *runs) {
    const struct query *query = fold->query;
    struct interval window = {query->has_from ? fold->walk->first_start + query->from : INT64_MIN,
                              query->has_to ? fold->walk->first_start + query->to : INT64_MAX};
    if (query->warmup > 0)
        window.from = MAX(window.from, runs->markers.at[query->warmup].time.from);
    return window;
}

static bool lacks_kernels(const struct trace *trace, uint32_t device) {
    bool has_others = false;
    vec_each (site, &trace->sites) {
        if (site->scope == SCOPE_DEVICE && site->device == device)
            return false;
        has_others |= site->scope == SCOPE_DEVICE;
    }
    return has_others && str_starts(trace_text(trace, device), "gpu");
}

static struct follower *follower_of(struct replay *r, uint32_t site_index) {
    if (r->follower_of_site[site_index] != 0)
        return &r->followers.at[r->follower_of_site[site_index] - 1];
    const struct trace *trace = r->fold->trace;
    const struct site *site = &trace->sites.at[site_index];
    struct level level = {runs_recording(&r->fold->walk->runs, site_index),
                          site->device,
                          site->rank,
                          .peak_time = NO_NUMBER,
                          .older = NO_NUMBER,
                          .refused = NO_NUMBER,
                          .held_by_older = NO_NUMBER};
    struct follower *found = NULL;
    vec_each (f, &r->followers)
        if (f->level.origin == level.origin && f->level.device == level.device &&
            f->level.rank == level.rank)
            found = f;
    if (!found) {
        const struct recording_runs *runs = &r->fold->walk->runs.recordings.at[level.origin];
        level.lacks_kernels = lacks_kernels(trace, site->device);
        vec_push(&r->followers, (struct follower){level, runs, window_of(r->fold, runs)});
        found = &vec_last(&r->followers);
    }
    if (site_index < trace->reserved.len)
        found->level.reserved = MAX(found->level.reserved, trace->reserved.at[site_index]);
    r->follower_of_site[site_index] = (uint32_t)(found - r->followers.at) + 1;
    return found;
}

/* Returns by how much the live blocks changed. An address that is used again replaces its block. */
static int64_t follow_block(struct replay *r, struct follower *f, uint32_t index) {
    const struct allocation *all = r->fold->trace->allocations.at, *event = &all[index];
    if (event->address == 0)
        return event->bytes;
    f->level.has_blocks = true;
    uint32_t earlier = id_map_get(&f->blocks, event->address);
    bool is_live = earlier != 0 && r->freed_by[earlier - 1] == NEVER_FREED;
    if (is_live)
        r->freed_by[earlier - 1] = index;
    f->level.unknown_frees += event->bytes < 0 && !is_live;
    if (event->bytes > 0) {
        r->freed_by[index] = NEVER_FREED;
        id_map_set(&f->blocks, event->address, index + 1);
    }
    return MAX(event->bytes, 0) - (is_live ? all[earlier - 1].bytes : 0);
}

static bool is_after_run(const struct replay *r, const struct follower *f,
                         const struct allocation *event) {
    size_t run = f->run_levels.len;
    if (run == f->runs->markers.len)
        return false;
    const struct trace *trace = r->fold->trace;
    if (r->fold->walk->runs.by_place)
        return run + 1 < trace->run_places.len && event->place >= trace->run_places.at[run + 1];
    return event->time > f->runs->markers.at[run].time.to;
}

static void enter_window(struct follower *f, uint32_t events_before) {
    f->is_in_window = true;
    f->level.peak = f->now;
    f->events_at_peak = events_before;
}

static size_t point_at(const struct replay *r, int64_t time) {
    double share =
        ((double)time - (double)r->time.from) / ((double)r->time.to - (double)r->time.from + 1);
    return MIN((size_t)(share * CURVE_POINTS), CURVE_POINTS - 1);
}

static void extend_curve(const struct replay *r, struct follower *f, size_t points) {
    while (f->level.curve.len < points) {
        double share = (double)f->level.curve.len / CURVE_POINTS;
        int64_t time =
            r->time.from + (int64_t)(share * ((double)r->time.to - (double)r->time.from));
        vec_push(&f->level.curve, (struct curve_point){time, f->now});
    }
}

static void take_event(struct replay *r, struct follower *f, uint32_t index) {
    const struct allocation *event = &r->fold->trace->allocations.at[index];
    bool *overflowed = &r->fold->tally->overflowed;
    if (!f->is_started && event->level != NO_NUMBER)
        f->level.start = f->now = event->level - event->bytes;
    f->is_started = true;
    while (is_after_run(r, f, event))
        vec_push(&f->run_levels, f->now);
    if (!f->is_in_window && event->time >= f->window.from)
        enter_window(f, index);
    if (r->state->levels.settings.draws_curves)
        extend_curve(r, f, point_at(r, event->time) + 1);

    int64_t change = event->kind == BLOCK_CHANGED ? follow_block(r, f, index) : 0;
    if (event->level != NO_NUMBER)
        f->now = event->level;
    else
        *overflowed |= __builtin_add_overflow(f->now, change, &f->now);
    if (event->level != NO_NUMBER && event->kind == BLOCK_CHANGED)
        f->level.older = 0;

    if (f->level.curve.len > 0)
        vec_last(&f->level.curve).level = MAX(vec_last(&f->level.curve).level, f->now);
    if (f->is_in_window && event->time < f->window.to && f->now > f->level.peak) {
        enter_window(f, index + 1);
        f->level.peak_time = event->time;
        f->level.peak_op = owners_at(&r->state->owners, index).op;
    }
}

/* One device at the end */

static void measure_growth(struct follower *f) {
    enum { FEWEST_RUNS = 3 };
    time_list *levels = &f->run_levels;
    while (levels->len < f->runs->markers.len)
        vec_push(levels, f->now);
    f->level.growth = NO_NUMBER;
    if (levels->len < FEWEST_RUNS)
        return;
    int64_t rise = vec_last(levels) - levels->at[0];
    size_t count = levels->len - 1;
    for (size_t i = 0; i < count; i++)
        levels->at[i] = levels->at[i + 1] - levels->at[i];
    series_sort((struct series){levels->at, count});
    f->level.growth = levels->at[(count - 1) / 2];
    f->level.steady_rise = levels->at[0] > 0 ? rise : 0;
}

static void finish_curve(const struct replay *r, struct follower *f) {
    extend_curve(r, f, CURVE_POINTS);
    if (f->level.peak_time != NO_NUMBER)
        f->level.curve.at[point_at(r, f->level.peak_time)].has_peak = true;
    size_t begun = 0;
    vec_each (point, &f->level.curve) {
        while (begun < f->runs->markers.len && f->runs->markers.at[begun].time.from <= point->time)
            begun++;
        point->run =
            begun > 0 && point->time < f->runs->markers.at[begun - 1].time.to ? (uint32_t)begun : 0;
        point->time -= r->fold->walk->first_start;
    }
}

static bool keeps_ownerless(const struct selection *selection) {
    vec_each (filter, &selection->filters)
        if (!filter->excludes)
            return false;
    return !selection->is_under;
}

static void add_to_holder(struct replay *r, struct level *level, id_list *holder_of_group,
                          uint32_t index) {
    const struct grouper *grouper = &r->fold->grouper;
    struct owner owner = owners_at(&r->state->owners, index);
    if (owner.op == 0 && keeps_ownerless(grouper->selection))
        owner.group =
            groups_add(grouper->groups, (uint32_t[MAX_IDENTITY]){[IDENTITY_SCOPE] = SCOPE_HOST});
    if (owner.group == 0)
        return;
    uint32_t *number = vec_slot(holder_of_group, owner.group);
    if (*number == 0) {
        id_list *keys = &r->state->levels.holder_keys;
        vec_push(&level->holders, (struct holder){keys->len});
        vec_append(keys, group_keys(grouper->groups, owner.group), grouper->selection->by.len);
        *number = (uint32_t)level->holders.len;
    }
    struct holder *holder = &level->holders.at[*number - 1];
    r->fold->tally->overflowed |= __builtin_add_overflow(
        holder->bytes, r->fold->trace->allocations.at[index].bytes, &holder->bytes);
    holder->blocks++;
}

/* The bytes of the blocks that are live after the first `events`. */
static int64_t add_up_blocks(struct replay *r, struct follower *f, uint32_t events,
                             bool notes_holders) {
    const struct allocation *all = r->fold->trace->allocations.at;
    uint32_t own = (uint32_t)(f - r->followers.at) + 1;
    id_list holder_of_group = {0};
    int64_t sum = 0;
    for (uint32_t i = 0; i < events; i++) {
        if (r->freed_by[i] < events || r->follower_of_site[all[i].site] != own)
            continue;
        r->fold->tally->overflowed |= __builtin_add_overflow(sum, all[i].bytes, &sum);
        if (notes_holders)
            add_to_holder(r, &f->level, &holder_of_group, i);
    }
    vec_free(&holder_of_group);
    return sum;
}

static int largest_first(const void *left, const void *right) {
    const struct holder *a = left, *b = right;
    return a->bytes != b->bytes ? ORDER(b->bytes, a->bytes) : ORDER(a->first_key, b->first_key);
}

static int64_t older_part(const struct replay *r, const struct follower *f, int64_t level,
                          int64_t blocks) {
    if (f->level.older == NO_NUMBER || !f->level.has_blocks)
        return NO_NUMBER;
    if (blocks <= level)
        return level - blocks;
    warn(&r->fold->tally->warnings, WARN_LOST_EVENTS,
         "%s: the blocks that seem live on %s exceed its total, so some frees are missing",
         r->fold->trace->path, trace_text(r->fold->trace, f->level.device).at);
    return NO_NUMBER;
}

static void finish_level(struct replay *r, struct follower *f) {
    const struct level_settings *settings = &r->state->levels.settings;
    uint32_t all = (uint32_t)r->fold->trace->allocations.len;
    struct level *level = &f->level;
    if (!f->is_in_window)
        enter_window(f, all);
    level->end = f->now;
    level->held = settings->looks_at_end ? level->end : level->peak;
    int64_t blocks = add_up_blocks(r, f, settings->looks_at_end ? all : f->events_at_peak, true);
    level->held_by_older = older_part(r, f, level->held, blocks);
    level->older =
        settings->looks_at_end
            ? older_part(r, f, level->peak, add_up_blocks(r, f, f->events_at_peak, false))
            : level->held_by_older;
    vec_sort(&level->holders, largest_first);
    measure_growth(f);
    if (settings->draws_curves)
        finish_curve(r, f);
    if (level->peak_time != NO_NUMBER)
        level->peak_time -= r->fold->walk->first_start;
    level->reserved = level->reserved > 0 ? level->reserved : NO_NUMBER;
}

/* The analysis */

static void begin(void *state, const struct fold *fold) {
    struct levels_state *s = state;
    vec_append(&s->levels.by, fold->grouper.selection->by.at, fold->grouper.selection->by.len);
    owners_begin(&s->owners, fold);
}

static void add_slice(void *state, const struct fold *fold, const struct slice *slice,
                      MAYBE_UNUSED const uint32_t *groups) {
    owners_add_slice(&((struct levels_state *)state)->owners, fold, slice);
}

static void replay_events(struct levels_state *s, const struct fold *fold) {
    const allocation_list *events = &fold->trace->allocations;
    struct replay r = {fold, s,
                       .follower_of_site = mem_alloc(fold->trace->sites.len, sizeof(uint32_t)),
                       .freed_by = mem_alloc(events->len, sizeof(uint32_t)),
                       .time = {events->at->time, vec_last(events).time}};
    for (uint32_t i = 0; i < events->len; i++) {
        struct follower *f = follower_of(&r, events->at[i].site);
        if (events->at[i].kind != REQUEST_REFUSED)
            take_event(&r, f, i);
        else if (f->level.refused == NO_NUMBER)
            f->level.refused = events->at[i].bytes;
    }
    vec_each (f, &r.followers) {
        finish_level(&r, f);
        vec_push(&s->levels.all, f->level);
        id_map_free(&f->blocks);
        vec_free(&f->run_levels);
    }
    vec_free(&r.followers);
    free(r.follower_of_site);
    free(r.freed_by);
}

static void end(void *state, const struct fold *fold) {
    struct levels_state *s = state;
    owners_finish(&s->owners);
    if (fold->walk && fold->trace->allocations.len > 0)
        replay_events(s, fold);
    owners_free(&s->owners);
}

static void merge(void *state, void *later, const struct merging *merging) {
    struct levels *levels = state, *more = later;
    vec_each (level, &more->all) {
        level->origin += merging->first_origin;
        level->device = merging_string(merging, level->device);
        level->rank = merging_string(merging, level->rank);
        level->peak_op = merging_string(merging, level->peak_op);
        vec_each (holder, &level->holders)
            holder->first_key += levels->holder_keys.len;
        vec_push(&levels->all, *level);
    }
    for (size_t i = 0; i < more->holder_keys.len; i++)
        vec_push(&levels->holder_keys,
                 merging_value(merging, more->by.at[i % more->by.len], more->holder_keys.at[i]));
    more->all.len = 0;
}

static void release(void *state) {
    struct levels *levels = state;
    vec_each (level, &levels->all) {
        vec_free(&level->holders);
        vec_free(&level->curve);
    }
    vec_free(&levels->all);
    vec_free(&levels->by);
    vec_free(&levels->holder_keys);
}

const struct analysis levels_analysis = {
    .site_keys = BIT(KEY_DEVICE),
    .needs_allocations = true,
    .state_size = sizeof(struct levels_state),
    .settings_size = sizeof(struct level_settings),
    .begin = begin,
    .slice = add_slice,
    .end = end,
    .merge = merge,
    .release = release,
};

void levels_add(struct query *query, const key_list *by, struct level_settings settings) {
    struct selection *selection = query_select(query, 0);
    vec_append(&selection->by, by->at, by->len);
    selection->scopes = BIT(SCOPE_HOST);
    query_add(query, query->selections.len - 1, &levels_analysis, &settings);
}
