/* Remembers what a producer writes in every event, so that comparing can replace parsing.
 *
 * A stencil leads from the end of one value to the start of a later one. On the way it may take in
 * steady values, which change their digits but seldom their length:
 *
 *     {"ph": "X", "name": "aten::mm", "pid": 31, "tid": 32, "ts": 1700000.125, "dur": 8}
 *     {"ph": "A", "name":           , "pid": 00, "tid": 00, "ts": 0000000.000, "dur":  }
 *
 * The second line shows three stencils. Whatever fits one would parse as its original did, so what
 * is remembered decides only the speed. Without stencils, the benchmark's traces take 1.7 to 2.7
 * times as long. */
#pragma once

#include "base/memory.h"
#include "base/str.h"
#include "parser/chrome/field.h"
#include "parser/json/blocks.h"

enum {
    STENCIL_SIZE = 128,
    MAX_STEADY_VALUES = 5,
    STENCILS_PER_FIELD = 8,
    STENCIL_LIFETIME = 4096, /* in events */
};

struct steady_value {
    uint8_t field, offset, len;
};

/* What a stretch of an event holds. */
struct stretch {
    size_t len;
    enum field next; /* whose value follows it */
    unsigned found;  /* a bit for that field, and for each steady one */
    unsigned steady_count;
    struct steady_value steady[MAX_STEADY_VALUES];
};

struct stencil {
    /* A byte fits if its XOR with the text is at most the slack. */
    _Alignas(16) char text[STENCIL_SIZE], slack[STENCIL_SIZE];
    struct stretch stretch;
    struct stencil *successor; /* the one that fitted after it last time; may be NULL */
};

/* Starts zeroed, and must not move. */
struct stencils {
    struct stencil after[FIELD_COUNT][STENCILS_PER_FIELD];
    struct stencil_usage {
        size_t events, added_after[FIELD_COUNT], added_with_values;
        struct stencil *last_of_event; /* may be NULL */
    } usage;
};

/* All is forgotten now and then, so that what is no longer written does not stay in the way. */
static inline void stencils_begin_event(struct stencils *stencils) {
    if (++stencils->usage.events == STENCIL_LIFETIME)
        stencils->usage = (struct stencil_usage){0};
}

static ALWAYS_INLINE bool stencil_fits(const struct stencil *stencil, const char *at) {
    size_t done = 0;
    do {
        if (!json_within_slack(at + done, stencil->text + done, stencil->slack + done))
            return false;
        done += 16;
    } while (done < stencil->stretch.len);
    return true;
}

/* One that fits at `at`, where the value of `field` ends; or NULL. */
struct stencil *stencils_search(struct stencils *stencils, enum field field, const char *at);

/* The same, but it first tries what followed `previous` last time. That is the stencil which led to
 * `field`, or NULL. */
static ALWAYS_INLINE struct stencil *stencils_find(struct stencils *stencils,
                                                   struct stencil *previous, enum field field,
                                                   const char *at) {
    if (!previous)
        return stencils_search(stencils, field, at);
    if (!previous->successor || !stencil_fits(previous->successor, at))
        previous->successor = stencils_search(stencils, field, at);
    return previous->successor;
}

/* Whether the value of `field`, which lies at `value` in the stretch, should become part of it. */
bool stencils_take_in(const struct stencils *stencils, const struct stretch *stretch,
                      enum field field, struct str value);

/* Remembers the stretch at `at`, which follows the value of `field`, unless it is too long. */
void stencils_add(struct stencils *stencils, enum field field, const char *at,
                  const struct stretch *stretch);
