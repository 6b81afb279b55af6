#include "stats/analyses/origin_keys.h"

#include "stats/fold.h"

static void note(struct interner *seen, const struct fold *fold, uint32_t origin,
                 const struct site *site) {
    uint32_t file = key_value(fold->grouper.keys, KEY_FILE, site, &(struct context){0});
    struct origin_keys keys = {origin, file, site->rank};
    intern(seen, BYTES_OF(keys));
}

static int by_origin(const void *left, const void *right) {
    const struct origin_keys *a = left, *b = right;
    return ORDER(a->origin, b->origin);
}

static void end(void *state, const struct fold *fold) {
    const struct trace *trace = fold->trace;
    struct interner seen = {0};
    vec_each (summary, &trace->summaries)
        note(&seen, fold, summary->origin, &trace->sites.at[summary->site]);
    for (size_t i = 0; !trace->is_table && i < trace->sites.len; i++)

        note(&seen, fold, runs_recording(&fold->walk->runs, (uint32_t)i), &trace->sites.at[i]);
    origin_keys_list *list = state;
    vec_each (bytes, &seen.strings)
        vec_push(list, *(const struct origin_keys *)(const void *)bytes->at);
    intern_free(&seen);
}

static void merge(void *state, void *later, const struct merging *merging) {
    vec_each (keys, (origin_keys_list *)later)
        vec_push((origin_keys_list *)state,
                 (struct origin_keys){keys->origin + merging->first_origin,
                                      merging_string(merging, keys->file),
                                      merging_string(merging, keys->rank)});
}

static void finish(void *state, struct tally *tally) {
    origin_keys_list *list = state;
    vec_each (keys, list)
        keys->origin -= tally->origins.at[keys->origin].part_of;
    vec_sort(list, by_origin);
}

static void release(void *state) {
    vec_free((origin_keys_list *)state);
}

const struct analysis origin_keys_analysis = {.state_size = sizeof(origin_keys_list),
                                              .end = end,
                                              .merge = merge,
                                              .finish = finish,
                                              .release = release};
