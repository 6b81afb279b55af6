/* How slow the machine was in each repeat. A change moves few rows and a slow machine all, so that
 * is the median ratio of a table's large rows to their usual times. */
#pragma once

#include "stats/compare/repeats.h"

/* The share of the usual sum from which a row is large. */
#define LARGE_ROW 0.01

/* The rows of one table, as the repeats had them. It borrows all that it points to. */
struct repeated_table {
    const struct repeats *repeats;
    const struct row_runs *row_runs;
    enum measure metric;
    enum scope scope;
    size_t key_count;
    uint32_t usual_repeats; /* how many of the first repeats set what is usual */
};

struct drift {
    double *sums;    /* of all rows, by repeat */
    double total;    /* the usual sum */
    double *factors; /* by repeat; all 1 unless it is known */
    bool is_known;   /* the large rows are enough to tell */
};

/* The groups that `is_unfit` marks do not count among the large rows. It may be NULL. */
struct drift drift_of(const struct repeated_table *table, const bool *is_unfit);
void drift_free(struct drift *drift);

/* Adds a group's share of the sum to `sums`, by repeat. */
void add_group_values(double *sums, const struct repeated_table *table, uint32_t group);

/* Of those that are not NAN; 0 if there are none. */
double median_of_known(const double *values, size_t count);

/* The one that has `rank` others before it in ascending order. */
double ranked_value(const double *values, size_t count, size_t rank);
