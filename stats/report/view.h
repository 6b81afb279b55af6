/* How to present a tally: which columns, in which order, and how many rows. */
#pragma once

#include "stats/query.h"
#include "stats/report/column.h"

struct view {
    const struct column_set *column_set; /* NULL if no tally is shown */
    bool has_default_columns;
    column_list columns;     /* after the default ones, if those are wanted */
    bool are_columns_preset; /* by the command, so the user does not insist on them */
    bool for_people, has_fixed_columns;

    const struct column *sort; /* NULL to sort by a key */
    size_t sort_key;           /* its position among the keys grouped by */
    bool reverse;

    enum row_nesting nesting;
    uint32_t depth; /* of rows whose key is a path; 0 for any */
    double min_percent;
    uint32_t top; /* in each list of rows; 0 for all */
};

/* Whether the least comes first. */
static inline bool view_is_reversed(const struct view *view) {
    return view->reverse != (view->sort && view->sort->ascends);
}

/* Adds the selections and analyses that the view's rows come from. It must come before any other.
 * `sampled` are the measures to keep for each run. */
void view_prepare_query(const struct view *view, struct query *query, bit_set sampled);
/* Whether the user named it, to show or to sort by. */
bool view_names_column(const struct view *view, const struct column *column);
/* In the order in which they are shown. `known` holds the measures that some row has. */
column_list view_choose_columns(const struct view *view, bit_set known);
/* Gives a table whose rows are there its keys and columns, and says how it is sorted. */
void view_set_headings(const struct view *view, const struct query *query,
                       const column_list *columns, struct table *table);
