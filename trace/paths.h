/* Every distinct chain of ops from an outermost span down, as a tree. The keys `path` and `stack`
 * have these for values, and are spelled out only where they are shown. */
#pragma once

#include "base/buf.h"
#include "base/intern.h"
#include "base/tuples.h"

#define PATH_SEPARATOR ";"

struct path {
    uint32_t parent; /* the path without its last op, which has a lower number; 0 for none */
    uint32_t op;     /* a string of the tree's owner */
};

/* Starts zeroed. Paths are numbered from 1. */
struct paths {
    struct tuples index;
};

typedef VEC(uint32_t) id_list;

/* The path that is `op` below `parent`, which is made if need be. */
static inline uint32_t paths_extend(struct paths *paths, uint32_t parent, uint32_t op) {
    return tuples_number(&paths->index, (const uint32_t[]){parent, op}, 2);
}

static inline struct path paths_at(const struct paths *paths, uint32_t number) {
    const uint32_t *path = tuples_at(&paths->index, number);
    return (struct path){path[0], path[1]};
}

static inline uint32_t paths_count(const struct paths *paths) {
    return paths->index.count;
}

static inline void paths_free(struct paths *paths) {
    tuples_free(&paths->index);
}

/* What an op's string becomes. */
typedef uint32_t op_translator(void *context, uint32_t op);

/* Adds all paths of `from`, with their ops translated unless `translate` is NULL. Returns the
 * number that each has in `into`, for the caller to free. */
uint32_t *paths_add_all(struct paths *into, const struct paths *from, op_translator *translate,
                        void *context);

/* The ops of a path, from the top down. The caller frees them. */
id_list paths_ops(const struct paths *paths, uint32_t number);
/* Adds those, joined by PATH_SEPARATOR. */
void paths_spell(struct buf *out, const struct paths *paths, const struct interner *strings,
                 uint32_t number);
