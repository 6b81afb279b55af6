/* Rows before they are sorted, and perhaps hidden. Every table that has a view is made this way. */
#pragma once

#include "stats/report/view.h"
#include "stats/tally.h"

/* Which row some figures are for. */
struct row_identity {
    enum scope scope;
    const uint32_t *keys;
    size_t key_count; /* of the query's first keys; 0 for a table's sum */
    uint32_t group;   /* in the main selection; 0 for a row that has several of those */
};

/* How a row's figures follow from its sums: as they are, per run, or by comparing two sides. */
struct figure_maker {
    void *context;
    /* `figures` comes with its sums, and with their self time as its weight. What it is made to
     * point to belongs in `arena`. NULL leaves it as it is. */
    void (*complete)(void *context, const struct row_identity *row, struct figures *figures,
                     struct arena *arena);
    bool has_shares; /* else a row's weight only serves to hide and to order it */
    bool has_sum_row;
    bool breaks_ties; /* by weight, for scripts too */
};

/* What rows are made from, and where their labels and cells go. */
struct row_source {
    const struct tally *tally;
    const struct query *query; /* its keys are those of the rows */
    const struct view *view;
    struct arena *arena;
    const struct figure_maker *figure_maker; /* NULL for rows that come with their figures */
    const column_list *columns;
};

typedef VEC(struct draft) draft_list;

struct draft {
    const struct row_source *source; /* qsort() passes no context */
    const uint32_t *keys;
    uint32_t key_count;
    uint32_t tie; /* where it is not 0, it orders equal rows instead of their keys */
    struct figures figures;
    struct cell order;
    draft_list children;
};

struct figures figures_of(const struct row_source *source, const struct row_identity *row,
                          struct sums *sums);
struct draft draft_of(const struct row_source *source, const uint32_t *keys, size_t key_count,
                      struct figures figures);
/* Negative if `a` is shown first. */
int draft_compare(const struct draft *a, const struct draft *b);

struct cell *make_cells(const struct row_source *source, const struct figures *figures);

/* Makes the row of a draft that is shown, with the rows below it. */
typedef struct row row_maker(void *context, struct draft *draft);
/* The same without those. */
struct row draft_row(const struct draft *draft);

/* Sorts the drafts as their view asks, gives each its share of `whole`, hides those beyond the
 * view's limits, and frees them. */
struct row_list drafts_show(draft_list *drafts, double whole, row_maker *make_row, void *context);
