/* An analysis consumes the placed spans of each input, and keeps what it needs of them: in the sums
 * of their groups, or in a state of its own. One that no query asks for costs nothing. */
#pragma once

#include "base/intern.h"
#include "base/set.h"

struct fold;
struct placed_row;
struct slice;
struct trace;

/* How the numbers in one input's findings become those of the findings that they are added to. */
struct merging {
    struct interner *strings_into;
    const struct interner *strings_from;
    uint32_t first_run, first_origin;
};

static inline uint32_t merging_string(const struct merging *m, uint32_t string) {
    return intern(m->strings_into, interned(m->strings_from, string));
}

/* Every field may be left out. */
struct analysis {
    const struct analysis *needs;   /* another, which runs before it */
    bit_set keys, context, numbers; /* that it looks at */
    bit_set site_keys;              /* that it reads off the sites, and so needs no context for */
    bool keeps_spans;               /* it goes back to spans of earlier slices */
    bool needs_callers;             /* where there are device spans; see callers.h */
    bool needs_arguments;           /* see struct request */
    size_t state_size;              /* one for each input, which starts zeroed */

    /* For each input: while its ops are still the producer's, and then before the first span. */
    void (*before_renaming)(void *state, const struct trace *trace);
    void (*begin)(void *state, const struct fold *fold);
    /* For an input with a timeline. `groups` has each span's group, or 0 if it is not selected. */
    void (*slice)(void *state, const struct fold *fold, const struct slice *slice,
                  const uint32_t *groups);
    /* For each selected row of a ready-made table. */
    void (*row)(void *state, const struct fold *fold, const struct placed_row *row);
    /* For both. The trace is freed after this. */
    void (*end)(void *state, const struct fold *fold);
    /* Frees what was needed only for this input. It comes last, even after a failure. */
    void (*tidy)(void *state);

    /* Adds the state of a later input, which is then released. */
    void (*merge)(void *state, void *later, const struct merging *merging);
    void (*release)(void *state);
};
