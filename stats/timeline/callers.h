/* Who called each span of the host. That is its parent, except that autograd works on threads of
 * its own: an outermost span there was called by the annotation on another thread of its process
 * that contains it and started last.
 *
 * The host's spans are numbered from 0, track after track. */
#pragma once

#include "trace/trace.h"

struct called {
    uint32_t caller; /* 1 + its number, or 0; never a span that was merged into its parent */
    uint32_t site;
};

/* Starts zeroed. */
struct callers {
    VEC(uint32_t) first_numbers; /* by track; that of the next host track for any other */
    uint32_t count;
    struct called *spans; /* by number; NULL until they are found */
};

void callers_number_spans(struct callers *callers, const struct trace *trace);
/* After that. */
void callers_find(struct callers *callers, const struct trace *trace);
void callers_free(struct callers *callers);

/* False if it is plain that every caller is a parent. */
bool callers_cross_threads(const struct trace *trace);

/* The index of the track that has the span with this number. */
uint32_t callers_track_of(const struct callers *callers, uint32_t number);
