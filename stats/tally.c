#include "stats/tally.h"

#define CONFLICTING_REMARKS UINT32_MAX

void tally_init(struct tally *tally, const struct trace *trace, const struct query *query) {
    *tally = (struct tally){intern_copy(&trace->strings)};
    free(paths_add_all(&tally->paths, &trace->paths, NULL, NULL));
    vec_each (origin, &trace->origins)
        vec_push(&tally->origins, origin_copy(origin));
    warnings_merge(&tally->warnings, &trace->warnings);
    vec_each (selection, &query->selections)
        vec_push(&tally->groups, (struct groups){&selection->by});
    vec_each (asked, &query->analyses) {
        void *state = mem_alloc(1, asked->analysis->state_size);
        memcpy(state, asked->state, asked->analysis->settings_size);
        vec_push(&tally->analyses, (struct instance){asked->analysis, asked->selection, state});
    }
}

void tally_set_remark(struct tally *tally, enum key key, uint32_t value, uint32_t remark) {
    assert(!key_is_arg(key));
    if (remark == 0)
        return;
    uint32_t *known = vec_slot(&tally->remarks[key], value);
    *known = *known == 0 || *known == remark ? remark : CONFLICTING_REMARKS;
}

static struct label path_label(const struct tally *tally, uint32_t path, struct arena *arena) {
    struct buf text = {0};
    paths_spell(&text, &tally->paths, &tally->strings, path);
    struct label label = {arena_copy(arena, buf_str(&text))};
    id_list ops = paths_ops(&tally->paths, path);
    bool is_ambiguous = false;
    vec_each (op, &ops)
        is_ambiguous |= str_find(tally_text(tally, *op), PATH_SEPARATOR) != NULL;
    if (is_ambiguous) {
        struct str *list = arena_alloc(arena, (ops.len + 1) * sizeof *list);
        for (size_t i = 0; i < ops.len; i++)
            list[i] = ops.at[i] != 0 ? tally_text(tally, ops.at[i]) : str_of("");
        list[ops.len] = STR_NULL;
        label.ops = list;
    }
    vec_free(&ops);
    vec_free(&text);
    return label;
}

struct label tally_label(const struct tally *tally, enum key key, uint32_t value,
                         struct arena *arena) {
    if (set_has(PATH_KEYS, key) && value != 0)
        return path_label(tally, value, arena);
    bool may_have_remark = !key_is_arg(key) && value < tally->remarks[key].len;
    uint32_t remark = may_have_remark ? tally->remarks[key].at[value] : 0;
    struct str text = remark != CONFLICTING_REMARKS ? tally_text(tally, remark) : STR_NULL;
    return (struct label){tally_text(tally, value), text.len > 0 ? text.at : NULL};
}

void *tally_state(const struct tally *tally, const struct analysis *analysis) {
    vec_each (instance, &tally->analyses)
        if (instance->analysis == analysis)
            return instance->state;
    return NULL;
}

static void merge_analyses(struct tally *into, struct tally *from, const struct merging *m) {
    for (size_t i = 0; i < from->analyses.len; i++) {
        const struct analysis *analysis = from->analyses.at[i].analysis;
        if (analysis->merge)
            analysis->merge(into->analyses.at[i].state, from->analyses.at[i].state, m);
    }
}

static void merge_remarks(struct tally *into, const struct tally *from, const struct merging *m) {
    for (enum key key = 0; key < KEY_FIRST_ARG; key++)
        for (uint32_t value = 0; value < from->remarks[key].len; value++) {
            uint32_t remark = from->remarks[key].at[value];
            if (remark == 0)
                continue;
            if (remark != CONFLICTING_REMARKS)
                remark = merging_string(m, remark);
            tally_set_remark(into, key, merging_string(m, value), remark);
        }
}

static void merge_scopes(struct tally *into, const struct tally *from) {
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
        struct scope_tally *mine = &into->scopes[scope];
        const struct scope_tally *theirs = &from->scopes[scope];
        into->overflowed |= __builtin_add_overflow(mine->calls, theirs->calls, &mine->calls);
        mine->self += theirs->self;
        mine->has_spans |= theirs->has_spans;
        mine->would_match |= theirs->would_match;
    }
}

/* The usual single input need not be copied. */
static void move(struct tally *into, struct tally *from) {
    struct warnings earlier = into->warnings;
    warnings_merge(&earlier, &from->warnings);
    warnings_free(&from->warnings);

    *into = *from;
    into->warnings = earlier;
    *from = (struct tally){0};
}

static uint32_t merged_op(void *merging, uint32_t op) {
    return merging_string(merging, op);
}

static void add_later(struct tally *into, struct tally *from) {
    struct merging m = {&into->strings, &from->strings, .first_run = into->runs,
                        .first_origin = (uint32_t)into->origins.len};
    uint32_t *paths = paths_add_all(&into->paths, &from->paths, merged_op, &m);
    m.paths = paths;
    for (size_t i = 0; i < from->groups.len; i++)
        groups_merge(&into->groups.at[i], &from->groups.at[i], &m);
    merge_analyses(into, from, &m);
    free(paths);
    vec_each (op, &from->in_other_case)
        vec_push(&into->in_other_case, merging_string(&m, *op));
    merge_remarks(into, from, &m);
    merge_scopes(into, from);
    vec_append(&into->origins, from->origins.at, from->origins.len);
    from->origins.len = 0;
    into->overflowed |= from->overflowed;
    into->overflowed |= __builtin_add_overflow(into->runs, from->runs, &into->runs);
    into->keys_tried |= from->keys_tried;
    into->has_matching_module |= from->has_matching_module;

    into->keys_seen |= from->keys_seen;
    warnings_merge(&into->warnings, &from->warnings);
    tally_free(from);
}

void tally_merge(struct tally *into, struct tally *from) {
    char *unreadable = into->unreadable ? into->unreadable : from->unreadable;
    if (from->unreadable != unreadable)
        free(from->unreadable);
    into->unreadable = from->unreadable = NULL;
    if (into->origins.len == 0)
        move(into, from);
    else
        add_later(into, from);
    into->unreadable = unreadable;
}

static void renumber_samples(struct tally *tally, const uint32_t *numbers) {
    vec_each (groups, &tally->groups)
        vec_each (sums, &groups->sums)
            for (size_t i = 0; sums->extras && i < sums->extras->samples.len; i++)
                sums->extras->samples.at[i].run = numbers[sums->extras->samples.at[i].run];
}

void tally_join(struct tally *tally, const bool *is_chosen) {
    origin_list *origins = &tally->origins;
    id_list numbers = {0}; /* what each sample becomes */
    struct origin *whole = NULL;
    uint32_t first_of_whole = 0;
    tally->runs = 0;
    vec_each (origin, origins) {
        uint32_t count = origin_samples(origin), first = tally->runs;
        bool joins = !is_chosen || is_chosen[origin - origins->at];
        if (joins && whole) {
            origin->part_of = (uint32_t)(origin - whole);
            whole->run_lengths.len = whole->window_lengths.len = whole->host_times.len = 0;
            first = first_of_whole;
        } else if (joins) {
            whole = origin;
            first_of_whole = first;
        }
        for (uint32_t i = 0; i < count; i++)
            vec_push(&numbers, first + i);
        tally->runs += origin_samples(origin);
    }
    if (numbers.len > 0)
        renumber_samples(tally, numbers.at);
    vec_free(&numbers);
}

bool tally_finish(struct tally *tally, struct error *err) {
    vec_each (instance, &tally->analyses)
        if (instance->analysis->finish)
            instance->analysis->finish(instance->state, tally);
    return !tally->overflowed || error_set(err, OVERFLOW_MESSAGE);
}

void tally_free(struct tally *tally) {
    intern_free(&tally->strings);
    paths_free(&tally->paths);
    vec_each (groups, &tally->groups)
        groups_free(groups);
    vec_free(&tally->groups);
    vec_each (instance, &tally->analyses) {
        if (instance->analysis->release)
            instance->analysis->release(instance->state);
        free(instance->state);
    }
    vec_free(&tally->analyses);
    origins_free(&tally->origins);
    free(tally->unreadable);
    vec_free(&tally->in_other_case);
    for (enum key key = 0; key < KEY_FIRST_ARG; key++)
        vec_free(&tally->remarks[key]);
    warnings_free(&tally->warnings);
    *tally = (struct tally){0};
}
