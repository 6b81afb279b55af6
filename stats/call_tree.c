#include "stats/call_tree.h"

uint32_t call_tree_child(struct call_tree *tree, uint32_t parent, uint32_t op) {
    uint32_t identity[] = {parent, op};
    uint32_t node = intern(&tree->index, BYTES_OF(identity));
    if (node > tree->nodes.len)
        vec_push(&tree->nodes, (struct call_node){parent, op});
    return node;
}

void call_tree_add(struct call_tree *tree, uint32_t node, enum scope scope, int64_t self) {
    int64_t *sum = &tree->nodes.at[node - 1].self[scope];
    *sum = (int64_t)((uint64_t)*sum + (uint64_t)self);
}

void call_tree_path(const struct call_tree *tree, uint32_t node, op_list *ops) {
    size_t depth = 0;
    for (uint32_t above = node; above != 0; above = tree->nodes.at[above - 1].parent)
        depth++;
    ops->len = 0;
    vec_extend(ops, depth);
    for (; depth > 0; node = tree->nodes.at[node - 1].parent)
        ops->at[--depth] = tree->nodes.at[node - 1].op;
}

void call_tree_free(struct call_tree *tree) {
    intern_free(&tree->index);
    vec_free(&tree->nodes);
}

struct width {
    int64_t total, self, base_total;
    uint32_t node, depth;
    uint32_t first_child, next_sibling;
};

/* A parent is as wide as its child and has the lower number, so it always comes first. */
static int widest_first(const void *left, const void *right) {
    const struct width *a = *(struct width *const *)left, *b = *(struct width *const *)right;
    return a->total != b->total ? ORDER(b->total, a->total) : ORDER(a->node, b->node);
}

flame_list call_tree_flames(const struct call_tree *tree, const call_node_list *base,
                            enum scope scope, size_t limit) {
    struct width *widths = mem_alloc(tree->nodes.len + 1, sizeof *widths);
    VEC(struct width *) kept = {0};
    for (uint32_t node = (uint32_t)tree->nodes.len; node > 0; node--) {
        struct width *own = &widths[node], *parent = &widths[tree->nodes.at[node - 1].parent];
        int64_t base_self = node <= base->len ? base->at[node - 1].self[scope] : 0;
        own->node = node;
        own->self = tree->nodes.at[node - 1].self[scope] - base_self;
        own->total += own->self;
        own->base_total += base_self;
        parent->total += own->total;
        parent->base_total += own->base_total;
        if (own->total > 0)
            vec_push(&kept, own);
    }
    vec_sort(&kept, widest_first);
    for (size_t i = MIN(kept.len, limit); i-- > 0;) {
        struct width *parent = &widths[tree->nodes.at[kept.at[i]->node - 1].parent];
        kept.at[i]->next_sibling = parent->first_child;
        parent->first_child = kept.at[i]->node;
    }

    flame_list flames = {0};
    for (uint32_t node = widths[0].first_child; node != 0;) {
        const struct call_node *call = &tree->nodes.at[node - 1];
        widths[node].depth = widths[call->parent].depth + 1;
        vec_push(&flames, (struct flame){call->op, widths[node].depth - 1, widths[node].total,
                                         widths[node].self, widths[node].base_total});
        uint32_t next = widths[node].first_child;
        for (; next == 0 && node != 0; node = tree->nodes.at[node - 1].parent)
            next = widths[node].next_sibling;
        node = next;
    }
    vec_free(&kept);
    free(widths);
    return flames;
}
