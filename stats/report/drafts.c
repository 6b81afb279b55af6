#include "stats/report/drafts.h"

#include <math.h>

struct figures figures_of(const struct row_source *source, const struct row_identity *row,
                          struct sums *sums) {
    const struct figure_maker *maker = source->figure_maker;
    struct figures figures = {sums, .weight = (double)sums_value(sums, MEASURE_SELF)};
    if (maker->complete)
        maker->complete(maker->context, row, &figures, source->arena);
    return figures;
}

/* A change counts by its size. */
static struct cell order_of(const struct column *column, const struct figures *figures) {
    if (!column)
        return NULL_CELL;
    if (column->follows_weight)
        return real_cell(figures->weight);
    struct cell cell = column->get(figures, column->which);
    enum quantity quantity = column->heading.quantity;
    if (quantity == AS_TIME_CHANGE || quantity == AS_PERCENT_CHANGE)
        cell.real = fabs(cell.real);
    return cell;
}

struct draft draft_of(const struct row_source *source, const uint32_t *keys, size_t key_count,
                      struct figures figures) {
    return (struct draft){source, keys, (uint32_t)key_count, .figures = figures,
                          .order = order_of(source->view->sort, &figures)};
}

static int compare_paths(const struct tally *tally, uint32_t left, uint32_t right) {
    struct buf a = {0}, b = {0};
    paths_spell(&a, &tally->paths, &tally->strings, left);
    paths_spell(&b, &tally->paths, &tally->strings, right);
    int order = str_compare(buf_str(&a), buf_str(&b));
    vec_free(&a);
    vec_free(&b);
    return order;
}

/* Ascending for a `sign` of 1, and descending for -1. Nulls go last. */
static int compare_key(const struct draft *a, const struct draft *b, size_t position, int sign) {
    const struct tally *tally = a->source->tally;
    enum key key = a->source->query->by.at[position];
    uint32_t left = a->keys[position], right = b->keys[position];
    if (left == right)
        return 0;
    if (left == 0 || right == 0)
        return left == 0 ? 1 : -1;
    if (set_has(PATH_KEYS, key))
        return sign * compare_paths(tally, left, right);
    struct str x = tally_text(tally, left), y = tally_text(tally, right);
    if (key_info(key)->numeric)
        return sign * ORDER(strtod(x.at, NULL), strtod(y.at, NULL));
    return sign * ORDER(str_compare(x, y), 0);
}

static int compare_as_asked(const struct draft *a, const struct draft *b) {
    const struct view *view = a->source->view;
    int sign = view_is_reversed(view) ? -1 : 1;
    if (!view->sort)
        return view->sort_key < a->key_count ? compare_key(a, b, view->sort_key, sign) : 0;
    if (a->order.type == CELL_NULL || b->order.type == CELL_NULL)
        return ORDER(a->order.type == CELL_NULL, b->order.type == CELL_NULL);
    return sign * ORDER(cell_compare(b->order, a->order), 0);
}

static bool has_shares(const struct row_source *source) {
    return source->figure_maker && source->figure_maker->has_shares;
}

int draft_compare(const struct draft *a, const struct draft *b) {
    const struct view *view = a->source->view;
    int order = compare_as_asked(a, b);
    /* Where no share shows which rows matter, people still want those first. */
    const struct figure_maker *maker = a->source->figure_maker;
    bool goes_by_weight =
        (view->for_people && !has_shares(a->source)) || (maker && maker->breaks_ties);
    if (order == 0 && goes_by_weight)
        order = ORDER(b->figures.weight, a->figures.weight);
    if (order == 0 && view->sort)
        order = ORDER(a->tie, b->tie);
    for (size_t i = 0; order == 0 && i < a->key_count; i++)
        order = compare_key(a, b, i, 1);
    return order != 0 ? order : ORDER(a->tie, b->tie);
}

struct cell *make_cells(const struct row_source *source, const struct figures *figures) {
    const column_list *columns = source->columns;
    struct cell *cells = arena_alloc(source->arena, columns->len * sizeof *cells);
    for (size_t i = 0; i < columns->len; i++)
        cells[i] = columns->at[i]->get(figures, columns->at[i]->which);
    return cells;
}

struct row draft_row(const struct draft *draft) {
    const struct row_source *source = draft->source;
    struct label *labels = arena_alloc(source->arena, draft->key_count * sizeof *labels);
    for (size_t i = 0; i < draft->key_count; i++)
        labels[i] =
            tally_label(source->tally, source->query->by.at[i], draft->keys[i], source->arena);
    return (struct row){labels, make_cells(source, &draft->figures)};
}

static void drafts_free(draft_list *drafts) {
    vec_each (draft, drafts)
        drafts_free(&draft->children);
    vec_free(drafts);
}

static int last_first(const void *left, const void *right) {
    return draft_compare(right, left);
}

/* Rows take more room than drafts, so a long list gives back its own as it is used up. That saves a
 * page of a million rows 16% of its memory. */
static struct draft take_last(draft_list *drafts) {
    enum { STEP = 1 << 14 };
    struct draft last = drafts->at[--drafts->len];
    if (drafts->cap - drafts->len > STEP) {
        drafts->cap = drafts->len;
        drafts->at = mem_resize(drafts->at, drafts->cap, sizeof last);
    }
    return last;
}

struct row_list drafts_show(draft_list *drafts, double whole, row_maker *make_row, void *context) {
    struct row_list rows = {0};
    double running = 0, hidden_share = 0;
    vec_sort(drafts, last_first);
    while (drafts->len > 0) {
        struct draft draft = take_last(drafts);
        const struct view *view = draft.source->view;
        running += draft.figures.weight;
        draft.figures.share = percent_of(draft.figures.weight, whole);
        draft.figures.running_share = percent_of(running, whole);
        bool is_full = view->top > 0 && rows.len == view->top;
        if (is_full || draft.figures.share < view->min_percent) {
            rows.hidden++;
            hidden_share += draft.figures.share;
            drafts_free(&draft.children);
        } else {
            vec_push(&rows, make_row(context, &draft));
        }
        if (has_shares(draft.source))
            rows.hidden_share = real_cell(hidden_share);
    }
    vec_free(drafts);
    return rows;
}
