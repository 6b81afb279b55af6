#include "stats/analyses/launched.h"

#include "stats/fold.h"

static void begin(void *state, const struct fold *fold) {
    struct launched *launched = state;
    if (!fold->walk || !trace_has_scope(fold->trace, SCOPE_DEVICE))
        return;
    launched->times = mem_alloc(fold->walk->callers.count, sizeof *launched->times);
    launched->groups = mem_alloc(fold->walk->callers.count, sizeof *launched->groups);
    if (set_has(fold->grouper.selection->sampled, MEASURE_GPU))
        launched->samples = mem_alloc(fold->walk->callers.count, sizeof *launched->samples);
}

static void add_time(const struct fold *fold, int64_t *sum, int64_t time) {
    fold->tally->overflowed |= __builtin_add_overflow(*sum, time, sum);
}

static void add_slice(void *state, const struct fold *fold, const struct slice *slice,
                      const uint32_t *groups) {
    struct launched *launched = state;
    if (launched->groups && slice->track->scope == SCOPE_HOST) {
        memcpy(launched->groups + slice->first_number, groups, slice->count * sizeof *groups);
        for (size_t i = 0; launched->samples && i < slice->count; i++)
            launched->samples[slice->first_number + i] = fold_sample_of(fold, &slice->contexts[i]);
    }
    for (size_t i = 0; slice->track->scope == SCOPE_DEVICE && i < slice->count; i++) {
        uint32_t launch = slice->contexts[i].of[CONTEXT_LAUNCH];
        if (is_a_launch(launch))
            add_time(fold, &launched->times[launch - 1], slice->spans[i].duration);
    }
}

/* A parent has a lower number than its children. A caller on another thread may have a higher one,
 * and has then passed on its own time already, so what it gets must go on up at once. */
static void pass_times_up(void *state, const struct fold *fold) {
    struct launched *launched = state;
    if (!launched->times)
        return;
    const struct called *spans = fold->walk->callers.spans;
    for (uint32_t number = fold->walk->callers.count; number-- > 0;) {
        int64_t time = launched->times[number];
        for (uint32_t above = spans[number].caller; time > 0 && above != 0;
             above = spans[above - 1].caller) {
            add_time(fold, &launched->times[above - 1], time);
            if (above - 1 < number)
                break;
        }
    }
}

static void release(void *state) {
    struct launched *launched = state;
    free(launched->times);
    free(launched->groups);
    free(launched->samples);
}

const struct analysis launched_analysis = {
    .context = BIT(CONTEXT_LAUNCH),
    .needs_callers = true,
    .state_size = sizeof(struct launched),
    .begin = begin,
    .slice = add_slice,
    .end = pass_times_up,
    .release = release,
};

static void add_gpu_column(MAYBE_UNUSED void *state, const struct fold *fold) {
    const struct launched *launched = fold_state(fold, &launched_analysis);
    for (uint32_t i = 0; launched->times && i < fold->walk->callers.count; i++)
        if (launched->groups[i] != 0)
            fold_add(fold, launched->groups[i],
                     (struct sample){launched->samples ? launched->samples[i] : NO_SAMPLE,
                                     MEASURE_GPU, launched->times[i]});
}

const struct analysis gpu_column_analysis = {.needs = &launched_analysis, .end = add_gpu_column};

/* Rates */

struct waiting_amount {
    uint32_t number;
    int64_t amount;
};

static void add_rate(struct sums *sums, struct rate_measures measures, int64_t amount,
                     int64_t time) {
    if (time == 0)
        return;
    sums_add(sums, measures.amount, amount);
    sums_add(sums, measures.time, time);
}

void rates_add(struct pending_rates *pending, const struct fold *fold,
               struct rate_measures measures, const struct slice *slice, size_t index,
               uint32_t group, int64_t amount) {
    const struct launched *launched = fold_state(fold, &launched_analysis);
    if (slice->track->scope == SCOPE_HOST && launched->times)
        vec_push(&pending->waiting,
                 (struct waiting_amount){slice->first_number + (uint32_t)index, amount});
    else
        add_rate(fold_sums(fold, group), measures, amount, slice->spans[index].duration);
}

void rates_end(struct pending_rates *pending, const struct fold *fold,
               struct rate_measures measures) {
    const struct launched *launched = fold_state(fold, &launched_analysis);
    vec_each (waiting, &pending->waiting)
        add_rate(fold_sums(fold, launched->groups[waiting->number]), measures, waiting->amount,
                 launched->times[waiting->number]);
    vec_free(&pending->waiting);
}
