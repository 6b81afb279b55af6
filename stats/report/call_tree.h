/* The groups of a selection by `path` or `stack`, as the tree that they are. `opstat tree`, the
 * flame graph and folded stacks are all drawn from it. */
#pragma once

#include "stats/tally.h"

/* There is one for each of the tally's paths, under its number, and 0 is the root. So a parent
 * comes before its children. */
struct call_node {
    uint32_t group;                     /* 0 if it only calls spans that are selected */
    uint32_t first_child, next_sibling; /* among those that have a group, or one below them */
    int64_t self, total;                /* its self time, and that of all below it too */
};

struct call_tree {
    const struct tally *tally;
    VEC(struct call_node) nodes;
};

/* Makes the query group the user's spans by `key`. */
void call_tree_select(struct query *query, enum key key);
/* NULL if it did not. */
const struct groups *call_tree_groups(const struct tally *tally, const struct query *query);

/* `groups` have a path for their one key. The caller frees the nodes. */
struct call_tree call_tree_of(const struct tally *tally, const struct groups *groups,
                              enum scope scope);

/* Of any node but the root. */
static inline struct path call_tree_path(const struct call_tree *tree, uint32_t node) {
    return paths_at(&tree->tally->paths, node);
}

/* Gives the self time of each node below `depth` to its ancestor there. */
void call_tree_limit_depth(struct call_tree *tree, uint32_t depth);
