#include "stats/analyses/gpu_column.h"

#include "stats/fold.h"

/* The keys whose value changes on the way down from a span to its launches. */
#define CHANGING_KEYS (BIT(KEY_PHASE) | BIT(KEY_MODULE))

/* Each array is by the number of a host span, and is NULL if the input has no device spans. */
struct gpu_column {
    int64_t *launched; /* the time of the device spans whose launch it is */
    uint32_t *groups;
    uint32_t *samples; /* NULL too unless the measure is sampled */
    uint32_t *classes; /* numbers its values of CHANGING_KEYS; NULL too unless one is a key */
    struct tuples class_index;
};

static void begin(void *state, const struct fold *fold) {
    struct gpu_column *c = state;
    if (!fold->walk || !trace_has_scope(fold->trace, SCOPE_DEVICE))
        return;
    const struct selection *selection = fold->grouper.selection;
    size_t count = fold->walk->callers.count;
    c->launched = mem_alloc(count, sizeof *c->launched);
    c->groups = mem_alloc(count, sizeof *c->groups);
    if (set_has(selection->sampled, MEASURE_GPU))
        c->samples = mem_alloc(count, sizeof *c->samples);
    if (keys_in(&selection->by) & CHANGING_KEYS)
        c->classes = mem_alloc(count, sizeof *c->classes);
}

static uint32_t class_of(struct gpu_column *c, const struct fold *fold, const struct slice *slice,
                         size_t index) {
    uint32_t values[2] = {0}, *value = values;
    for (bit_set keys = keys_in(&fold->grouper.selection->by) & CHANGING_KEYS; keys != 0;)
        *value++ = key_value(fold->grouper.keys, set_take(&keys),
                             span_site(fold->trace, &slice->spans[index]), &slice->contexts[index]);
    return tuples_number(&c->class_index, values, ARRAY_LEN(values));
}

static void add_slice(void *state, const struct fold *fold, const struct slice *slice,
                      const uint32_t *groups) {
    struct gpu_column *c = state;
    for (size_t i = 0; c->groups && slice->track->scope == SCOPE_HOST && i < slice->count; i++) {
        size_t number = slice->first_number + i;
        c->groups[number] = groups[i];
        if (c->samples)
            c->samples[number] = fold_sample_of(fold, slice, i);
        if (c->classes)
            c->classes[number] = class_of(c, fold, slice, i);
    }
    for (size_t i = 0; slice->track->scope == SCOPE_DEVICE && i < slice->count; i++) {
        uint32_t launch = slice->contexts[i].of[CONTEXT_LAUNCH];
        if (is_a_launch(launch))
            fold->tally->overflowed |= __builtin_add_overflow(
                c->launched[launch - 1], slice->spans[i].duration, &c->launched[launch - 1]);
    }
}

/* A tour of the tree of callers. What is launched between entering and leaving the outermost span
 * of a group lies under that group. */
struct tour {
    const struct gpu_column *column;
    const struct fold *fold;
    uint64_t *launched_so_far; /* by class; it may wrap, since only differences count */
    struct entry {
        uint32_t span; /* 1 + the number of the group's span that the tour is in, or 0 */
        uint64_t launched_before;
    } * entries; /* by group */
};

static uint64_t *launched_in_class(const struct tour *t, uint32_t number) {
    return &t->launched_so_far[t->column->classes ? t->column->classes[number] : 0];
}

static void enter(struct tour *t, uint32_t number) {
    struct entry *entry = &t->entries[t->column->groups[number]];
    if (entry->span == 0)
        *entry = (struct entry){number + 1, *launched_in_class(t, number)};
    *launched_in_class(t, number) += (uint64_t)t->column->launched[number];
}

static void leave(struct tour *t, uint32_t number) {
    const struct gpu_column *c = t->column;
    struct entry *entry = &t->entries[c->groups[number]];
    if (entry->span != number + 1)
        return;
    entry->span = 0;
    int64_t time = (int64_t)(*launched_in_class(t, number) - entry->launched_before);
    t->fold->tally->overflowed |= time < 0;
    if (c->groups[number] != 0)
        fold_add(t->fold, c->groups[number],
                 (struct sample){c->samples ? c->samples[number] : NO_SAMPLE, MEASURE_GPU, time});
}

/* Spans go by 1 + their number here, and 0 is what calls the outermost ones. */
static void go_round(struct tour *t, const struct callers *callers) {
    struct {
        uint32_t first_callee, next_sibling;
    } *links = mem_alloc((size_t)callers->count + 1, sizeof *links);
    for (uint32_t span = callers->count; span > 0; span--) {
        uint32_t caller = callers->spans[span - 1].caller;
        links[span].next_sibling = links[caller].first_callee;
        links[caller].first_callee = span;
    }
    for (uint32_t span = 0; span != 0 || links[0].first_callee != 0;) {
        uint32_t callee = links[span].first_callee;
        if (callee != 0) {
            links[span].first_callee = links[callee].next_sibling;
            enter(t, callee - 1);
            span = callee;
        } else {
            leave(t, span - 1);
            span = callers->spans[span - 1].caller;
        }
    }
    free(links);
}

static void end(void *state, const struct fold *fold) {
    struct gpu_column *c = state;
    if (!c->groups)
        return;
    struct tour t = {c, fold, mem_alloc((size_t)c->class_index.count + 1, sizeof(uint64_t)),
                     mem_alloc((size_t)groups_count(fold->grouper.groups) + 1, sizeof *t.entries)};
    go_round(&t, &fold->walk->callers);
    free(t.launched_so_far);
    free(t.entries);
    free(c->launched);
    free(c->groups);
    free(c->samples);
    free(c->classes);
    tuples_free(&c->class_index);
}

const struct analysis gpu_column_analysis = {
    .context = BIT(CONTEXT_LAUNCH),
    .needs_callers = true,
    .state_size = sizeof(struct gpu_column),
    .begin = begin,
    .slice = add_slice,
    .end = end,
};
