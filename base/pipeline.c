#include "base/pipeline.h"

#include <pthread.h>

#include "base/vec.h"

/* With a few more slots than threads, one slow item does not stall the others at once. */
enum { SPARE_SLOTS = 2 };

struct run {
    const struct pipeline *steps;
    size_t slot_count;

    pthread_mutex_t lock; /* guards all below; never held during a step */
    pthread_cond_t changed;
    VEC(void *) idle; /* a stack, so that the slot still in cache goes first */
    void **finished;  /* a ring by item number: worked on, not yet committed */
    size_t taken, committed;
    bool taking, committing, drained, stopped;
};

static bool try_commit(struct run *run) {
    void **next = &run->finished[run->committed % run->slot_count];
    if (run->committing || !*next)
        return false;
    void *slot = *next;
    *next = NULL;
    run->committing = true;
    pthread_mutex_unlock(&run->lock);
    bool ok = run->steps->commit(run->steps->context, slot);
    pthread_mutex_lock(&run->lock);
    run->committing = false;
    run->stopped = !ok;
    run->committed++;
    vec_push(&run->idle, slot);
    pthread_cond_broadcast(&run->changed);
    return true;
}

static bool try_work(struct run *run) {
    if (run->taking || run->drained || run->idle.len == 0)
        return false;
    void *slot = run->idle.at[--run->idle.len];
    run->taking = true;
    pthread_mutex_unlock(&run->lock);
    bool got = run->steps->take(run->steps->context, slot);
    pthread_mutex_lock(&run->lock);
    run->taking = false;
    run->drained = !got;
    pthread_cond_broadcast(&run->changed);
    if (got) {
        size_t number = run->taken++;
        pthread_mutex_unlock(&run->lock);
        run->steps->work(run->steps->context, slot);
        pthread_mutex_lock(&run->lock);
        run->finished[number % run->slot_count] = slot;
    }
    return true;
}

static void *serve(void *argument) {
    struct run *run = argument;
    pthread_mutex_lock(&run->lock);
    while (!run->stopped && !(run->drained && run->committed == run->taken))
        if (!try_commit(run) && !try_work(run))
            pthread_cond_wait(&run->changed, &run->lock);
    pthread_mutex_unlock(&run->lock);
    return NULL;
}

bool pipeline_run(const struct pipeline *steps, unsigned threads) {
    struct run run = {.steps = steps,
                      .slot_count = threads > 1 ? threads + SPARE_SLOTS : 1,
                      .lock = PTHREAD_MUTEX_INITIALIZER,
                      .changed = PTHREAD_COND_INITIALIZER};
    run.finished = mem_alloc(run.slot_count, sizeof *run.finished);
    char *slots = mem_alloc(run.slot_count, steps->slot_size);
    for (size_t i = 0; i < run.slot_count; i++)
        vec_push(&run.idle, slots + i * steps->slot_size);

    /* Threads that the system refuses only cost time. */
    VEC(pthread_t) helpers = {0};
    pthread_t helper;
    while (helpers.len + 1 < threads && pthread_create(&helper, NULL, serve, &run) == 0)
        vec_push(&helpers, helper);
    serve(&run);
    vec_each (thread, &helpers)
        pthread_join(*thread, NULL);

    for (size_t i = 0; i < run.slot_count; i++)
        steps->release(steps->context, slots + i * steps->slot_size);
    vec_free(&helpers);
    vec_free(&run.idle);
    free(run.finished);
    free(slots);
    pthread_cond_destroy(&run.changed);
    pthread_mutex_destroy(&run.lock);
    return !run.stopped;
}
