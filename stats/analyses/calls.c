#include "stats/analyses/calls.h"

#include "stats/fold.h"

static int in_order(const void *left, const void *right) {
    const struct call *a = left, *b = right;
    if (a->rank != b->rank)
        return ORDER(a->rank, b->rank);
    if (a->time[CALL_START] != b->time[CALL_START])
        return ORDER(a->time[CALL_START], b->time[CALL_START]);
    if (a->origin != b->origin)
        return ORDER(a->origin, b->origin);
    if (a->time[CALL_TOTAL] != b->time[CALL_TOTAL])
        return ORDER(b->time[CALL_TOTAL], a->time[CALL_TOTAL]);
    return ORDER(a->place, b->place);
}

static void keep_the_first(struct scope_calls *calls, size_t limit) {
    vec_sort(&calls->kept, in_order);
    if (limit == 0 || calls->kept.len < limit)
        return;
    calls->kept.len = limit;
    calls->has_cutoff = true;
    calls->cutoff = vec_last(&calls->kept).rank;
}

static void add_slice(void *state, const struct fold *fold, const struct slice *slice,
                      const uint32_t *groups) {
    struct call_order order = ((struct calls *)state)->order;
    struct scope_calls *calls = &((struct calls *)state)->of[slice->track->scope];
    for (size_t i = 0; i < slice->count; i++) {
        if (groups[i] == 0)
            continue;
        calls->selected++;
        const struct span *span = &slice->spans[i];
        int64_t time[] = {[CALL_START] = span->start - fold->walk->first_start,
                          [CALL_TOTAL] = span->duration,
                          [CALL_SELF] = slice->self[i]};
        int64_t rank = order.ascends ? time[order.by] : -time[order.by];
        if (calls->has_cutoff && rank > calls->cutoff)
            continue;
        vec_push(&calls->kept, (struct call){rank,
                                             {time[0], time[1], time[2]},
                                             span->place,
                                             .site = span->site,
                                             .context = slice->contexts[i]});
        if (calls->kept.len == 2 * order.limit)
            keep_the_first(calls, order.limit);
    }
}

static void spell_keys(void *state, const struct fold *fold) {
    struct calls *calls = state;
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
        keep_the_first(&calls->of[scope], calls->order.limit);
        vec_each (call, &calls->of[scope].kept) {
            call->first_key = calls->keys.len;
            vec_each (key, calls->order.keys) {
                uint32_t value = key_value(fold->grouper.keys, *key,
                                           &fold->trace->sites.at[call->site], &call->context);
                vec_push(&calls->keys, value);
            }
        }
    }
}

static void merge(void *state, void *later, const struct merging *merging) {
    struct calls *calls = state;
    const struct calls *more = later;
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
        struct scope_calls *mine = &calls->of[scope];
        mine->selected += more->of[scope].selected;
        vec_each (call, &more->of[scope].kept) {
            if (mine->has_cutoff && call->rank > mine->cutoff)
                break;
            size_t first_key = calls->keys.len;
            const uint32_t *value = more->keys.at + call->first_key;
            vec_each (key, calls->order.keys)
                vec_push(&calls->keys, merging_value(merging, *key, *value++));
            call->first_key = first_key;
            call->origin += merging->first_origin;
            vec_push(&mine->kept, *call);
        }
        if (calls->order.limit > 0)
            keep_the_first(mine, calls->order.limit);
    }
}

static void finish(void *state, MAYBE_UNUSED struct tally *tally) {
    struct calls *calls = state;
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        keep_the_first(&calls->of[scope], calls->order.limit);
}

static void release(void *state) {
    struct calls *calls = state;
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        vec_free(&calls->of[scope].kept);
    vec_free(&calls->keys);
}

const struct analysis calls_analysis = {.state_size = sizeof(struct calls),
                                        .settings_size = sizeof(struct call_order),
                                        .slice = add_slice,
                                        .end = spell_keys,
                                        .merge = merge,
                                        .finish = finish,
                                        .release = release};
