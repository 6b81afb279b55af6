/* The spans of one selection, added up by scope and keys. */
#pragma once

#include "base/tuples.h"
#include "stats/analysis.h"
#include "stats/sums.h"

/* A group is known by its scope, and then a value for each key. */
enum { IDENTITY_SCOPE, IDENTITY_FIRST_KEY, MAX_IDENTITY = IDENTITY_FIRST_KEY + KEY_COUNT };

/* Zero it and set `by`, which is borrowed. Groups are numbered from 1. */
struct groups {
    const key_list *by;
    struct tuples identities;
    VEC(struct sums) sums;
    double outside_runs[SCOPE_COUNT]; /* the self time that is left out only for being in no run */
};

/* The number of the group, which is made if need be. */
uint32_t groups_add(struct groups *groups, const uint32_t *identity);
/* Of a group that is there, by its scope and the first of `keys`. */
uint32_t groups_find(const struct groups *groups, enum scope scope, const uint32_t *keys);
void groups_merge(struct groups *into, const struct groups *from, const struct merging *merging);
void groups_free(struct groups *groups);

static inline uint32_t groups_count(const struct groups *groups) {
    return (uint32_t)groups->sums.len;
}

static inline struct sums *group_sums(const struct groups *groups, uint32_t group) {
    return &groups->sums.at[group - 1];
}

static inline enum scope group_scope(const struct groups *groups, uint32_t group) {
    return (enum scope)tuples_at(&groups->identities, group)[IDENTITY_SCOPE];
}

static inline const uint32_t *group_keys(const struct groups *groups, uint32_t group) {
    return tuples_at(&groups->identities, group) + IDENTITY_FIRST_KEY;
}
