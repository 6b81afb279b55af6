#include "cli/progress.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "cli/output.h"

enum { DELAY_MS = 500, REDRAW_MS = 100, BAR_WIDTH = 30 };

#define WIPE_LINE "\r\x1b[K"

static void draw(const struct progress *p) {
    static const char filled[] = "##############################";
    double done = (double)atomic_load_explicit(&p->done, memory_order_relaxed);
    char line[100];
    if (p->total == 0) {
        snprintf(line, sizeof line, WIPE_LINE "reading: %.0f MB", done / 1e6);
    } else {
        double part = MIN(done / (double)p->total, 1);
        snprintf(line, sizeof line, WIPE_LINE "reading [%-*.*s] %3.0f%% of %.0f MB", BAR_WIDTH,
                 (int)(part * BAR_WIDTH), filled, part * 100, (double)p->total / 1e6);
    }
    output_message(str_of(line));
}

/* Returns false if it is told to stop first. */
static bool pause_for(struct progress *p, long milliseconds) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += milliseconds * 1000000;
    until.tv_sec += until.tv_nsec / 1000000000;
    until.tv_nsec %= 1000000000;
    while (!p->stopping && pthread_cond_timedwait(&p->stop, &p->lock, &until) == 0)
        continue;
    return !p->stopping;
}

static void *run(void *argument) {
    struct progress *p = argument;
    pthread_mutex_lock(&p->lock);
    if (pause_for(p, DELAY_MS)) {
        do
            draw(p);
        while (pause_for(p, REDRAW_MS));
        output_message(str_of(WIPE_LINE));
    }
    pthread_mutex_unlock(&p->lock);
    return NULL;
}

void progress_start(struct progress *p) {
    if (!isatty(STDERR_FILENO))
        return;
    p->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    p->stop = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    p->running = pthread_create(&p->thread, NULL, run, p) == 0;
}

void progress_stop(struct progress *p) {
    if (!p->running)
        return;
    pthread_mutex_lock(&p->lock);
    p->stopping = true;
    pthread_cond_signal(&p->stop);
    pthread_mutex_unlock(&p->lock);
    pthread_join(p->thread, NULL);
    p->running = false;
}
