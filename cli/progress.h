/* A bar on standard error, if that is a terminal and reading takes over half a second. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Starts zeroed. */
struct progress {
    _Atomic uint64_t done; /* bytes; the readers add to it */
    uint64_t total;        /* 0 if unknown */

    bool running, stopping;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t stop;
};

void progress_start(struct progress *p);
/* Wipes the bar. Does nothing if it is not running. */
void progress_stop(struct progress *p);
