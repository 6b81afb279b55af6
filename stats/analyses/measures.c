#include "stats/analyses/measures.h"

#include "stats/fold.h"

/* Durations */

static void keep_durations(MAYBE_UNUSED void *state, const struct fold *fold,
                           const struct slice *slice, const uint32_t *groups) {
    for (size_t i = 0; i < slice->count; i++) {
        if (groups[i] == 0)
            continue;
        duration_list *durations = &sums_extras(fold_sums(fold, groups[i]))->durations;
        vec_push(durations, slice->spans[i].duration);
    }
}

const struct analysis durations_analysis = {.slice = keep_durations};

static void add_squares(MAYBE_UNUSED void *state, const struct fold *fold,
                        const struct slice *slice, const uint32_t *groups) {
    for (size_t i = 0; i < slice->count; i++)
        if (groups[i] != 0)
            sums_add_square(fold_sums(fold, groups[i]), slice->spans[i].duration);
}

const struct analysis squares_analysis = {.slice = add_squares};

/* The outer time */

/* The span of an op, or of a group, that reaches furthest so far. */
struct reach {
    const struct track *track;
    int64_t end;
};

typedef VEC(struct reach) reach_list;

static void add_outer(void *state, const struct fold *fold, const struct slice *slice,
                      const uint32_t *groups) {
    reach_list *reaches = state;
    bool nests = track_nests(slice->track);
    bool is_by_op = set_has(keys_in(&fold->grouper.selection->by), KEY_OP);
    for (size_t i = 0; i < slice->count; i++) {
        const struct span *span = &slice->spans[i];
        if (slice->self[i] == MERGED)
            continue;
        struct reach *reach =
            vec_slot(reaches, is_by_op ? span_site(fold->trace, span)->op : groups[i]);
        bool is_inside = nests && reach->track == slice->track && span_end(span) <= reach->end;
        if (!is_inside)
            *reach = (struct reach){slice->track, span_end(span)};
        fold_add_to_span(fold, slice, groups, i, MEASURE_OUTER, is_inside ? 0 : span->duration);
    }
}

static void release_reaches(void *state) {
    vec_free((reach_list *)state);
}

const struct analysis outer_analysis = {
    .state_size = sizeof(reach_list), .slice = add_outer, .release = release_reaches};

/* Memory */

static void add_memory(MAYBE_UNUSED void *state, const struct fold *fold, const struct slice *slice,
                       const uint32_t *groups) {
    if (!trace_has_number(fold->trace, NUMBER_MEMORY))
        return;
    for (size_t i = 0; i < slice->count; i++) {
        int64_t growth = span_number(fold->trace, &slice->spans[i], NUMBER_MEMORY);
        if (growth != NO_NUMBER)
            fold_add_to_span(fold, slice, groups, i, MEASURE_MEMORY, growth);
    }
}

const struct analysis memory_analysis = {.numbers = BIT(NUMBER_MEMORY), .slice = add_memory};
