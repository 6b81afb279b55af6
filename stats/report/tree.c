#include "stats/report/tree.h"

#include "stats/report/call_tree.h"
#include "stats/report/columns.h"

/* What is drawn of a node of the call tree. */
struct branch {
    uint32_t node;
    uint32_t leader; /* the node whose row decides its order: itself, or the first row below it */
    struct figures figures;
    double total, gpu;
    bool is_large; /* it or something under it */
};

struct tree {
    struct row_source source; /* its view hides no row for its self time */
    double min_percent;
    double all_self, all_total; /* the second is what a total is a share of */
    const struct column *total;
    struct call_tree calls;
    struct branch *branches;
    uint32_t depth; /* of the lines in hand */
};

static struct cell nothing(MAYBE_UNUSED const struct figures *f, MAYBE_UNUSED unsigned which) {
    return NULL_CELL;
}

const struct column total_share_column = {
    {"total_percent", "Total%", "total, as a share of the whole tree", AS_SHARE}, nothing};

static void take_groups(struct tree *t, enum scope scope) {
    for (uint32_t node = 0; node < t->calls.nodes.len; node++) {
        const uint32_t *group = &t->calls.nodes.at[node].group;
        struct branch *branch = &t->branches[node];
        branch->node = node;
        if (*group == 0)
            continue;
        struct sums *sums = tally_sums(t->source.tally, *group);
        branch->leader = node;
        branch->figures =
            figures_of(&t->source, &(struct row_identity){scope, &branch->node, 1, *group}, sums);
        branch->total = cell_number(t->total->get(&branch->figures, t->total->which));
        branch->gpu = (double)sums_value(sums, MEASURE_GPU);
        t->all_self += branch->figures.weight;
    }
}

static struct draft draft_of_branch(const struct tree *t, const struct branch *branch) {
    struct draft draft =
        draft_of(&t->source, &branch->node, 1, t->branches[branch->leader].figures);
    if (t->source.view->sort == t->total)
        draft.order = real_cell(branch->total);
    return draft;
}

static void add_to_caller(const struct tree *t, struct branch *caller,
                          const struct branch *callee) {
    caller->total += callee->total;
    caller->gpu += callee->gpu;
    struct draft theirs = draft_of_branch(t, &t->branches[callee->leader]), mine = theirs;
    if (caller->leader != 0)
        mine = draft_of_branch(t, &t->branches[caller->leader]);
    if (draft_compare(&theirs, &mine) <= 0)
        caller->leader = callee->leader;
}

static void pass_up(struct tree *t) {
    for (uint32_t node = (uint32_t)t->calls.nodes.len - 1; node > 0; node--) {
        uint32_t parent = call_tree_path(&t->calls, node).parent;
        if (t->branches[node].leader != 0 && t->calls.nodes.at[parent].group == 0)
            add_to_caller(t, &t->branches[parent], &t->branches[node]);
    }
    /* The outermost totals exceed the self times if a filter hides callees, or if each figure is of
     * another run. */
    t->all_total = MAX(t->all_self, t->branches[0].total);
    double least = t->min_percent / 100;
    for (uint32_t node = (uint32_t)t->calls.nodes.len - 1; node > 0; node--) {
        struct branch *branch = &t->branches[node];
        branch->is_large |= branch->leader != 0 && branch->total >= least * t->all_total;
        branch->is_large |= branch->gpu > 0 && branch->gpu >= least * t->branches[0].gpu;
        t->branches[call_tree_path(&t->calls, node).parent].is_large |= branch->is_large;
    }
}

/* A caller without a group that has only one callee shares its line. Returns the last node there.
 */
static uint32_t name_line(const struct tree *t, uint32_t node, struct label *label) {
    const struct call_node *nodes = t->calls.nodes.at;
    struct buf name = {0};
    for (;; node = nodes[node].first_child) {
        buf_add(&name, tally_text(t->source.tally, call_tree_path(&t->calls, node).op));
        if (nodes[node].group != 0 || nodes[nodes[node].first_child].next_sibling != 0)
            break;
        buf_puts(&name, PATH_SEPARATOR);
    }
    *label = (struct label){arena_copy(t->source.arena, buf_str(&name))};
    vec_free(&name);
    return node;
}

static struct row_list rows_under(struct tree *t, uint32_t parent);

static struct row make_row(void *context, struct draft *draft) {
    struct tree *t = context;
    struct label *label = arena_alloc(t->source.arena, sizeof *label);
    uint32_t node = name_line(t, draft->keys[0], label);
    double total = t->branches[node].total;
    struct cell *cells = make_cells(&t->source, &draft->figures);
    for (size_t i = 0; t->calls.nodes.at[node].group == 0 && i < t->source.columns->len; i++)
        cells[i] = t->source.columns->at[i] == t->total ? real_cell(total) : NULL_CELL;
    cells[0] = real_cell(percent_of(total, t->all_total));
    return (struct row){label, cells, rows_under(t, node)};
}

static struct row_list rows_under(struct tree *t, uint32_t parent) {
    if (t->source.view->depth > 0 && t->depth == t->source.view->depth)
        return (struct row_list){0};
    const struct call_node *nodes = t->calls.nodes.at;
    draft_list drafts = {0};
    size_t count = 0;
    double hidden_share = 0;
    for (uint32_t child = nodes[parent].first_child; child != 0;
         child = nodes[child].next_sibling) {
        count++;
        hidden_share += percent_of(t->branches[child].total, t->all_total);
        if (t->branches[child].is_large)
            vec_push(&drafts, draft_of_branch(t, &t->branches[child]));
    }
    t->depth++;
    struct row_list rows = drafts_show(&drafts, t->all_self, make_row, t);
    t->depth--;
    vec_each (row, &rows)
        hidden_share -= cell_number(row->cells[0]);
    rows.hidden_share = real_cell(MAX(hidden_share, 0));
    /* A line for each rest would double the length of the tree, so only a large one gets it. */
    bool is_worth_a_line = t->depth == 0 || cell_number(rows.hidden_share) >= t->min_percent;
    rows.hidden = is_worth_a_line ? count - rows.len : 0;
    return rows;
}

double tree_fill(struct table *table, const struct row_source *source, enum scope scope) {
    assert(source->columns->at[0] == &total_share_column);
    const struct tally *tally = source->tally;
    struct view view = *source->view;
    struct tree t = {*source, view.min_percent,
                     .total = column_find(&report_columns, str_of("total")),
                     .calls = call_tree_of(tally, &tally->groups.at[MAIN_SELECTION], scope)};
    view.min_percent = 0;
    t.source.view = &view;
    t.branches = mem_alloc(t.calls.nodes.len, sizeof *t.branches);
    take_groups(&t, scope);
    pass_up(&t);
    table->rows = rows_under(&t, 0);
    free(t.branches);
    vec_free(&t.calls.nodes);
    return t.all_self;
}
