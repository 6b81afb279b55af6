#include "stats/report/rows.h"

struct nested_rows {
    const struct row_source *source;
    enum scope scope;
    double whole[KEY_COUNT + 1]; /* by level, what the weights add up to: medians do not add up */
};

static const struct groups *groups_of_level(const struct row_source *source, size_t level) {
    return &source->tally->groups.at[level == source->query->by.len ? MAIN_SELECTION : level];
}

/* Returns the drafts of the top level, with those of the others below them. */
static draft_list draft_rows(struct nested_rows *n, size_t top_level) {
    const struct row_source *source = n->source;
    size_t key_count = source->query->by.len;
    draft_list top = {0};
    draft_list *below = NULL; /* by the group of the level in hand: the drafts under it */
    for (size_t level = key_count; level >= top_level; level--) {
        const struct groups *groups = groups_of_level(source, level);
        bool is_top = level == top_level;
        const struct groups *parents = is_top ? NULL : groups_of_level(source, level - 1);
        draft_list *lists = is_top ? NULL : mem_alloc(groups_count(parents) + 1, sizeof *lists);
        for (uint32_t group = 1; group <= groups_count(groups); group++) {
            if (group_scope(groups, group) != n->scope)
                continue;
            const uint32_t *keys = group_keys(groups, group);
            struct row_identity row = {n->scope, keys, level, level == key_count ? group : 0};
            struct draft draft =
                draft_of(source, keys, level, figures_of(source, &row, group_sums(groups, group)));
            draft.children = below ? below[group] : (draft_list){0};
            n->whole[level] += draft.figures.weight;
            draft_list *siblings = parents ? &lists[groups_find(parents, n->scope, keys)] : &top;
            vec_push(siblings, draft);
        }
        free(below);
        below = lists;
    }
    return top;
}

static struct row make_row(void *context, struct draft *draft) {
    const struct nested_rows *n = context;
    struct row row = draft_row(draft);
    if (draft->children.len > 0)
        row.children =
            drafts_show(&draft->children, n->whole[draft->key_count + 1], make_row, context);
    return row;
}

/* Takes out the drafts, whose one key is a path, that lie deeper than the view allows. Returns
 * their weight. */
static double drop_deep_paths(const struct row_source *source, draft_list *drafts) {
    double weight = 0;
    size_t kept = 0;
    vec_each (draft, drafts) {
        uint32_t rest = draft->keys[0];
        for (size_t depth = 0; depth < source->view->depth && rest != 0; depth++)
            rest = paths_at(&source->tally->paths, rest).parent;
        if (rest == 0)
            drafts->at[kept++] = *draft;
        else
            weight += draft->figures.weight;
    }
    drafts->len = kept;
    return weight;
}

double rows_fill(struct table *table, const struct row_source *source, enum scope scope,
                 struct sums *all) {
    size_t top_level = source->view->nesting == ROWS_FLAT ? source->query->by.len : 1;

    struct nested_rows n = {source, scope};
    draft_list drafts = draft_rows(&n, top_level);
    size_t count = drafts.len;
    double whole = n.whole[top_level];
    double too_deep = source->view->depth > 0 ? drop_deep_paths(source, &drafts) : 0;
    table->rows = drafts_show(&drafts, whole, make_row, &n);
    table->rows.hidden = count - table->rows.len;
    if (too_deep > 0)
        table->rows.hidden_share =
            real_cell(cell_number(table->rows.hidden_share) + percent_of(too_deep, whole));
    if (source->figure_maker->has_sum_row) {
        struct figures figures = figures_of(source, &(struct row_identity){scope}, all);
        table->sum = make_cells(source, &figures);
    }

    return whole;
}
