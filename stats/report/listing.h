/* Tables whose rows are not groups, and so come with their figures ready. */
#pragma once

#include "stats/report/drafts.h"

struct listed {
    const uint32_t *keys; /* strings of the tally */
    struct cell *values;  /* for listed_value() */
};

typedef VEC(struct listed) listed_list;

/* The function of a column whose cells are `values[which]`. */
struct cell listed_value(const struct figures *figures, unsigned which);

/* The largest of one value, or 0. */
double listed_most(const listed_list *rows, size_t which);

/* Sorts the rows as the view asks, with ties in the order that they have, and hides those beyond
 * its limit. Without a column or key to sort by, they go by all their keys. */
void listing_fill(struct table *table, struct row_source source, const listed_list *rows);

/* Spares people the keys that no row has, for a command whose keys they did not choose. */
void listing_hide_empty_keys(struct table *table);
