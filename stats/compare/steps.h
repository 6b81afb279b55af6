/* Where a series of times changed and stayed so. docs/trend.md gives the rule in words, and how
 * often it is wrong. */
#pragma once

#include <stdbool.h>

#include "base/vec.h"

enum { SHORTEST_STRETCH = 3 };

struct step {
    size_t at;            /* the first changed point, from 0 */
    double before, after; /* the medians of the stretches on either side */
};

typedef VEC(struct step) step_list;

struct step_search {
    const double *times;
    const double *raw; /* the same before they were divided by the drift */
    size_t count;
    bool is_divided;
    double total;     /* the table's usual sum */
    double threshold; /* in percent */
};

step_list steps_find(const struct step_search *search);
