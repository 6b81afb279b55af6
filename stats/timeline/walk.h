/* Places the spans of a trace: gives each its self time and its context, and hands them out a
 * slice at a time, so that whoever takes a slice finds it still in the cache.
 *
 * Scopes come in the order of their enum, and each track's spans in the order of span_compare(). */
#pragma once

#include "stats/timeline/lineage.h"
#include "stats/timeline/runs.h"

enum { MAX_SLICE = 2048 };

struct walk_plan {
    bit_set context;                        /* the parts to find; the others may stay 0 */
    const struct regex *under, *run_marker; /* each may be NULL */
    struct paths *paths;                    /* where those of the contexts go */
    struct warnings *warnings;
    bool needs_callers; /* although the parts of the context that it asks for do not */
};

struct walk {
    const struct trace *trace;
    struct walk_plan plan;
    int64_t first_start; /* of any span */
    struct runs runs;
    struct callers callers;

    /* The next span to hand out. */
    enum scope scope;
    size_t track, span;
    uint32_t spans_done; /* the host's come first, so this is its number if it is one of them */

    struct nesting nesting;
    size_t nested_from, nested_to; /* the spans of the track that `nesting` is about */
    struct lineages lineages;
    int64_t *durations;       /* MAX_SLICE of them */
    struct context *contexts; /* likewise */
};

/* Finds the trace's runs. Call walk_free() when done. */
void walk_begin(struct walk *walk, const struct trace *trace, const struct walk_plan *plan);
/* False after the last. The slice is valid until the next is asked for. */
bool walk_next(struct walk *walk, struct slice *slice);
void walk_free(struct walk *walk);

/* By its number. */
static inline const struct span *walk_host_span(const struct walk *walk, uint32_t number) {
    uint32_t track = callers_track_of(&walk->callers, number);
    return &walk->trace->tracks.at[track].spans.at[number - walk->callers.first_numbers.at[track]];
}
