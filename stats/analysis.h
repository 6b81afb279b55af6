/* An analysis consumes the placed spans of each input, and keeps what it needs of them: in the sums
 * of their groups, or in a state of its own. One that no query asks for costs nothing. */
#pragma once

#include "base/error.h"
#include "base/intern.h"
#include "base/set.h"
#include "trace/site.h"

struct fold;
struct placed_row;
struct slice;
struct tally;

/* How the numbers in one input's state become those of the state that it is added to. */
struct merging {
    struct interner *strings_into;
    const struct interner *strings_from;
    const uint32_t *paths; /* by the number that each had */
    uint32_t first_run, first_origin;
};

static inline uint32_t merging_string(const struct merging *m, uint32_t string) {
    return intern(m->strings_into, interned(m->strings_from, string));
}

static inline uint32_t merging_value(const struct merging *m, enum key key, uint32_t value) {
    return set_has(PATH_KEYS, key) ? m->paths[value] : merging_string(m, value);
}

/* Every field may be left out. */
struct analysis {
    const struct analysis *needs;   /* another, which runs before it on the same selection */
    bit_set keys, context, numbers; /* that it looks at */
    bit_set site_keys;              /* that it reads off the sites, and so needs no context for */
    bool needs_callers;             /* where there are device spans; see callers.h */
    bool needs_arguments, needs_allocations; /* see struct request */

    /* Each input gets a state, which starts with a copy of the settings and is otherwise zeroed. */
    size_t state_size, settings_size;

    /* For each input, before its first span or row. */
    void (*begin)(void *state, const struct fold *fold);
    /* For an input with a timeline. `groups` has each span's group, or 0 if it is not selected. */
    void (*slice)(void *state, const struct fold *fold, const struct slice *slice,
                  const uint32_t *groups);
    /* For each selected row of a ready-made table. */
    void (*row)(void *state, const struct fold *fold, const struct placed_row *row);
    /* For each input, after its last. The state must not point into the trace from then on. */
    void (*end)(void *state, const struct fold *fold);

    /* Adds the state of a later input, which is then released. */
    void (*merge)(void *state, void *later, const struct merging *merging);
    /* After the last merge, and again if origins are then joined. */
    void (*finish)(void *state, struct tally *tally);
    void (*release)(void *state);
};

/* An analysis as one query runs it. */
struct instance {
    const struct analysis *analysis;
    size_t selection; /* whose spans it sees */
    void *state;      /* owned; in a query, only the settings */
};
typedef VEC(struct instance) instance_list;
