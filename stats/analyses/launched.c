#include "stats/analyses/launched.h"

#include "stats/fold.h"

static void begin(void *state, const struct fold *fold) {
    struct launched *launched = state;
    if (!fold->walk || !trace_has_scope(fold->trace, SCOPE_DEVICE))
        return;
    launched->times = mem_alloc(fold->walk->callers.count, sizeof *launched->times);
}

static void add_time(const struct fold *fold, int64_t *sum, int64_t time) {
    fold->tally->overflowed |= __builtin_add_overflow(*sum, time, sum);
}

static void add_slice(void *state, const struct fold *fold, const struct slice *slice,
                      MAYBE_UNUSED const uint32_t *groups) {
    struct launched *launched = state;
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
    free(((struct launched *)state)->times);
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

/* Rates */

struct waiting_amount {
    struct timed_call call;
    int64_t amount;
};

static void add_rate(struct sums *sums, struct rate_measures measures, int64_t amount,
                     int64_t time) {
    if (time == 0)
        return;
    sums_add(sums, measures.amount, amount);
    sums_add(sums, measures.time, time);
}

static const int64_t *device_times_for(const struct fold *fold, struct timed_call call) {
    const struct launched *launched = fold_state(fold, &launched_analysis);
    return call.host_span != 0 ? launched->times : NULL;
}

int64_t time_of_call(const struct fold *fold, struct timed_call call) {
    const int64_t *times = device_times_for(fold, call);
    return times ? times[call.host_span - 1] : call.duration;
}

void rates_add(struct pending_rates *pending, const struct fold *fold,
               struct rate_measures measures, struct timed_call call, int64_t amount) {
    if (device_times_for(fold, call))
        vec_push(&pending->waiting, (struct waiting_amount){call, amount});
    else
        add_rate(fold_sums(fold, call.group), measures, amount, call.duration);
}

void rates_end(struct pending_rates *pending, const struct fold *fold,
               struct rate_measures measures) {
    vec_each (waiting, &pending->waiting)
        add_rate(fold_sums(fold, waiting->call.group), measures, waiting->amount,
                 time_of_call(fold, waiting->call));
    vec_free(&pending->waiting);
}
