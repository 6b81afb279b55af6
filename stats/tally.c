#include "stats/tally.h"

uint32_t tally_group(struct tally *tally, const uint32_t *identity, size_t count) {
    struct str bytes = {(const char *)identity, count * sizeof *identity};
    uint32_t group = intern(&tally->identities, bytes);
    vec_extend(&tally->sums, group);
    return group;
}

struct str tally_caption(const struct tally *tally, enum key key, uint32_t value) {
    if (key == KEY_THREAD && value < tally->thread_names.len)
        return tally_text(tally, tally->thread_names.at[value]);
    if (key == KEY_PROCESS && value < tally->process_names.len)
        return tally_text(tally, tally->process_names.at[value]);
    return STR_NULL;
}

bool tally_check_whole(const struct tally *tally, const char *name, struct error *err) {
    const struct warning *cut = &tally->warnings.of[WARN_TRUNCATED];
    return cut->count == 0 ||
           error_set(err, "%s is truncated, and so unfit for a gate: %s", name,
                     cut->example_count > 0 ? cut->examples[0] : tally->origins.at[0].path);
}

static uint32_t translate(struct tally *into, const struct tally *from, uint32_t string) {
    return intern(&into->strings, tally_text(from, string));
}

static void merge_groups(struct tally *into, const struct tally *from) {
    for (uint32_t group = 1; group <= from->sums.len; group++) {
        const uint32_t *theirs = tally_identity(from, group);
        size_t count = interned(&from->identities, group).len / sizeof *theirs;
        uint32_t identity[1 + KEY_COUNT] = {theirs[0]};
        for (size_t i = 1; i < count; i++)
            identity[i] = translate(into, from, theirs[i]);
        uint32_t merged = tally_group(into, identity, count);
        sums_merge(&into->sums.at[merged - 1], &from->sums.at[group - 1], into->runs);
    }
}

static void merge_tree(struct tally *into, const struct tally *from) {
    VEC(uint32_t) numbers = {0};
    vec_push(&numbers, 0);
    vec_each (node, &from->tree.nodes) {
        uint32_t number =
            call_tree_child(&into->tree, numbers.at[node->parent], translate(into, from, node->op));
        vec_push(&numbers, number);
        for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
            call_tree_add(&into->tree, number, scope, node->self[scope]);
    }
    vec_free(&numbers);
}

static void merge_names(struct tally *into, const struct tally *from) {
    for (uint32_t id = 0; id < from->thread_names.len; id++)
        if (from->thread_names.at[id] != 0) {
            uint32_t thread = translate(into, from, id);
            *vec_slot(&into->thread_names, thread) =
                translate(into, from, from->thread_names.at[id]);
        }
    for (uint32_t id = 0; id < from->process_names.len; id++)
        if (from->process_names.at[id] != 0) {
            uint32_t process = translate(into, from, id);
            *vec_slot(&into->process_names, process) =
                translate(into, from, from->process_names.at[id]);
        }
}

static void merge_scopes(struct tally *into, const struct tally *from) {
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
        struct scope_tally *mine = &into->scopes[scope];
        const struct scope_tally *theirs = &from->scopes[scope];
        into->overflowed |= __builtin_add_overflow(mine->calls, theirs->calls, &mine->calls);
        into->overflowed |= __builtin_add_overflow(mine->busy, theirs->busy, &mine->busy);
        mine->self += theirs->self;
        mine->has_spans |= theirs->has_spans;
        mine->busy_unknown |= theirs->busy_unknown;
    }
}

void tally_merge(struct tally *into, struct tally *from) {
    if (into->origins.len == 0) { /* the usual single input need not be copied */
        struct warnings earlier = into->warnings;
        warnings_merge(&earlier, &from->warnings);
        warnings_free(&from->warnings);
        *into = *from;
        into->warnings = earlier;
        *from = (struct tally){0};
        return;
    }
    merge_groups(into, from);
    merge_tree(into, from);
    merge_names(into, from);
    merge_scopes(into, from);
    if (into->slow_start.origin == 0 && from->slow_start.origin != 0) {
        into->slow_start = from->slow_start;
        into->slow_start.origin += into->origins.len;
    }
    vec_append(&into->origins, from->origins.at, from->origins.len);
    from->origins.len = 0;
    into->overflowed |= from->overflowed;
    into->overflowed |= __builtin_add_overflow(into->runs, from->runs, &into->runs);
    into->keys_tried |= from->keys_tried;
    into->keys_seen |= from->keys_seen;
    warnings_merge(&into->warnings, &from->warnings);
    tally_free(from);
}

void tally_free(struct tally *tally) {
    intern_free(&tally->strings);
    intern_free(&tally->identities);
    vec_each (sums, &tally->sums)
        sums_free(sums);
    vec_free(&tally->sums);
    call_tree_free(&tally->tree);
    origins_free(&tally->origins);
    vec_free(&tally->thread_names);
    vec_free(&tally->process_names);
    warnings_free(&tally->warnings);
    *tally = (struct tally){0};
}
