#include "stats/report/call_tree.h"

void call_tree_select(struct query *query, enum key key) {
    struct selection *selection = query_select(query, 0);
    vec_push(&selection->by, key);
    selection->is_call_tree = true;
}

const struct groups *call_tree_groups(const struct tally *tally, const struct query *query) {
    for (size_t i = 0; i < query->selections.len; i++)
        if (query->selections.at[i].is_call_tree)
            return &tally->groups.at[i];
    return NULL;
}

struct call_tree call_tree_of(const struct tally *tally, const struct groups *groups,
                              enum scope scope) {
    struct call_tree tree = {tally};
    vec_extend(&tree.nodes, (size_t)paths_count(&tally->paths) + 1);
    for (uint32_t group = 1; group <= groups_count(groups); group++) {
        if (group_scope(groups, group) != scope)
            continue;
        int64_t self = sums_value(group_sums(groups, group), MEASURE_SELF);
        tree.nodes.at[group_keys(groups, group)[0]] =
            (struct call_node){group, .self = self, .total = self};
    }
    for (uint32_t number = paths_count(&tally->paths); number > 0; number--) {
        struct call_node *node = &tree.nodes.at[number];
        struct call_node *parent = &tree.nodes.at[call_tree_path(&tree, number).parent];
        if (node->group == 0 && node->first_child == 0)
            continue;
        /* It wraps on overflow, which the table's sum notices. */
        parent->total = (int64_t)((uint64_t)parent->total + (uint64_t)node->total);
        node->next_sibling = parent->first_child;
        parent->first_child = number;
    }
    return tree;
}

void call_tree_limit_depth(struct call_tree *tree, uint32_t depth) {
    uint32_t *depths = mem_alloc(tree->nodes.len, sizeof *depths);
    for (uint32_t number = 1; number < tree->nodes.len; number++) {
        struct call_node *node = &tree->nodes.at[number];
        depths[number] = depths[call_tree_path(tree, number).parent] + 1;
        if (depths[number] >= depth)
            node->self = depths[number] == depth ? node->total : 0;
    }
    free(depths);
}
