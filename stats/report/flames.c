#include "stats/report/flames.h"

/* A node of the call tree, with the time that the base does not account for. */
struct width {
    int64_t total;
    uint32_t node;
};
typedef VEC(struct width) width_list;

static struct call_node in_base(const struct flame_source *source, uint32_t node) {
    return node < source->base->nodes.len ? source->base->nodes.at[node] : (struct call_node){0};
}

static struct width width_of(const struct flame_source *source, uint32_t node) {
    return (struct width){source->tree->nodes.at[node].total - in_base(source, node).total, node};
}

/* A parent is as wide as its child and has the lower number, so it always comes first. */
static int widest_first(const void *left, const void *right) {
    const struct width *a = left, *b = right;
    return a->total != b->total ? ORDER(b->total, a->total) : ORDER(a->node, b->node);
}

/* By node: whether it is kept. The caller frees that. */
static bool *keep_widest(const struct flame_source *source) {
    const struct call_tree *tree = source->tree;
    width_list widths = {0};
    for (uint32_t node = 1; node < tree->nodes.len; node++)
        if (width_of(source, node).total > 0)
            vec_push(&widths, width_of(source, node));
    vec_sort(&widths, widest_first);

    bool *is_kept = mem_alloc(tree->nodes.len, sizeof *is_kept);
    bool *is_named = mem_alloc((size_t)intern_count(&tree->tally->strings) + 1, sizeof *is_named);
    size_t kept = 0, room = source->max_name_bytes;
    is_kept[0] = true;
    for (size_t i = 0; i < widths.len && kept < source->max_frames; i++) {
        struct path path = call_tree_path(tree, widths.at[i].node);
        size_t cost = is_named[path.op] ? 0 : tally_text(tree->tally, path.op).len;
        if (!is_kept[path.parent] || cost > room)
            continue;
        room -= cost;
        is_named[path.op] = is_kept[widths.at[i].node] = true;
        kept++;
    }
    free(is_named);
    vec_free(&widths);
    return is_kept;
}

static struct flame sized_as(const struct flame_source *source, int64_t total, uint32_t depth) {
    return (struct flame){.depth = depth,
                          .total = (double)total / source->runs,
                          .share = percent_of((double)total, (double)width_of(source, 0).total)};
}

/* It recurses no deeper than there are frames kept. */
static void add_frames(flame_list *flames, const struct flame_source *source, const bool *is_kept,
                       uint32_t node, uint32_t depth) {
    const struct call_node *nodes = source->tree->nodes.at;
    struct flame own = sized_as(source, width_of(source, node).total, depth);
    own.op = node > 0 ? call_tree_path(source->tree, node).op : 0;
    own.self = (double)(nodes[node].self - in_base(source, node).self) / source->runs;
    if (source->base_runs > 0)
        own.base_total = (double)in_base(source, node).total / source->base_runs;
    vec_push(flames, own);

    width_list kept = {0};
    int64_t rest = 0;
    uint32_t left_out = 0;
    for (uint32_t child = nodes[node].first_child; child != 0; child = nodes[child].next_sibling) {
        struct width width = width_of(source, child);
        if (is_kept[child]) {
            vec_push(&kept, width);
        } else if (width.total > 0) {
            rest += width.total;
            left_out++;
        }
    }
    vec_sort(&kept, widest_first);
    vec_each (child, &kept)
        add_frames(flames, source, is_kept, child->node, depth + 1);
    vec_free(&kept);
    if (left_out > 0) {
        vec_push(flames, sized_as(source, rest, depth + 1));
        vec_last(flames).left_out = left_out;
    }
}

flame_list flames_of(const struct flame_source *source) {
    flame_list flames = {0};
    bool *is_kept = keep_widest(source);
    if (width_of(source, 0).total > 0)
        add_frames(&flames, source, is_kept, 0, 0);
    free(is_kept);
    return flames;
}
