/* Works on a sequence of items with several threads, and uses the results in order.
 *
 * Each item passes through three steps in a slot that it has to itself. Since `take` and `commit`
 * see the items one at a time and in order, the outcome cannot depend on the number of threads. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct pipeline {
    void *context;
    size_t slot_size; /* slots start zeroed, and are reused as their last item left them */

    bool (*take)(void *context, void *slot);    /* in order; false when there are no more */
    void (*work)(void *context, void *slot);    /* side by side */
    bool (*commit)(void *context, void *slot);  /* in order; false stops the pipeline */
    void (*release)(void *context, void *slot); /* once for every slot, at the end */
};

/* The caller is one of the `threads`. Returns false if a commit did. */
bool pipeline_run(const struct pipeline *steps, unsigned threads);
