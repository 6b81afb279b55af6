#include "stats/analyses/autograd_wait.h"

#include "stats/fold.h"

struct wait {
    uint32_t op;
    double time;
};

struct waits {
    VEC(struct wait) of_ops; /* an op may have several */

    /* Of the input in hand. */
    bool matters;
    cover_list annotations, backward; /* the value of each is its op, unless it is not selected */
};

#define NOT_SELECTED UINT32_MAX

static void begin(void *state, const struct fold *fold) {
    ((struct waits *)state)->matters = callers_cross_threads(fold->trace);
}

static bool is_in_latest(const cover_list *spans, uint32_t thread, const struct span *span) {
    return spans->len > 0 && vec_last(spans).thread == thread &&
           span->start < span_end(&vec_last(spans).span);
}

static void add_slice(void *state, const struct fold *fold, const struct slice *slice,
                      const uint32_t *groups) {
    struct waits *waits = state;
    if (!waits->matters || slice->track->scope != SCOPE_HOST)
        return;
    for (size_t i = 0; i < slice->count; i++) {
        const struct span *span = &slice->spans[i];
        const struct site *site = span_site(fold->trace, span);
        if (!site->annotates && site->phase != PHASE_BACKWARD)
            continue;
        if (slice->self[i] == MERGED || is_in_latest(&waits->backward, slice->track->thread, span))
            continue;
        cover_list *list = site->annotates ? &waits->annotations : &waits->backward;
        vec_push(list, (struct cover){slice->track->thread,
                                      groups[i] != 0 ? site->op : NOT_SELECTED, *span});
    }
}

static void end(void *state, MAYBE_UNUSED const struct fold *fold) {
    struct waits *waits = state;
    struct covers covers = {0};
    covers_add_for_any_thread(&covers, &waits->annotations);
    struct covers on_own_thread = {0};
    covers_add_by_thread(&on_own_thread, &waits->annotations);
    vec_each (work, &waits->backward) {
        uint32_t op = covers_at(&covers, work->thread, work->span.start);
        if (op == 0 || op == NOT_SELECTED ||
            covers_at(&on_own_thread, work->thread, work->span.start) != 0)
            continue;
        if (waits->of_ops.len == 0 || vec_last(&waits->of_ops).op != op)
            vec_push(&waits->of_ops, (struct wait){op});
        vec_last(&waits->of_ops).time += (double)work->span.duration;
    }
    covers_free(&covers);
    covers_free(&on_own_thread);
    vec_free(&waits->annotations);
    vec_free(&waits->backward);
}

static void merge(void *state, void *later, const struct merging *merging) {
    struct waits *waits = state;
    vec_each (wait, &((struct waits *)later)->of_ops)
        vec_push(&waits->of_ops, (struct wait){merging_string(merging, wait->op), wait->time});
}

static void release(void *state) {
    vec_free(&((struct waits *)state)->of_ops);
}

const struct analysis autograd_wait_analysis = {.state_size = sizeof(struct waits),
                                                .begin = begin,
                                                .slice = add_slice,
                                                .end = end,
                                                .merge = merge,
                                                .release = release};

double autograd_wait_of(const struct tally *tally, uint32_t op) {
    const struct waits *waits = tally_state(tally, &autograd_wait_analysis);
    double time = 0;
    for (size_t i = 0; waits && i < waits->of_ops.len; i++)
        time += waits->of_ops.at[i].op == op ? waits->of_ops.at[i].time : 0;
    return time;
}

double autograd_wait_in_all(const struct tally *tally) {
    const struct waits *waits = tally_state(tally, &autograd_wait_analysis);
    double time = 0;
    for (size_t i = 0; waits && i < waits->of_ops.len; i++)
        time += waits->of_ops.at[i].time;
    return time;
}
