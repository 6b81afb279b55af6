/* Sets of instants, as intervals of time. */
#pragma once

#include <stdint.h>

#include "base/vec.h"

struct interval {
    int64_t from, to; /* `to` is not part of it */
};

typedef VEC(struct interval) interval_list;

/* Makes `all` hold `part` too. An `all` that holds nothing yet is {INT64_MAX, INT64_MIN}. */
static inline void intervals_widen(struct interval *all, struct interval part) {
    *all = (struct interval){MIN(all->from, part.from), MAX(all->to, part.to)};
}

/* Adds an interval that starts no earlier than the last one, joining the two if they touch. */
static inline void intervals_add(interval_list *list, struct interval next) {
    if (list->len > 0 && next.from <= vec_last(list).to)
        vec_last(list).to = MAX(vec_last(list).to, next.to);
    else
        vec_push(list, next);
}

/* Turns any intervals into disjoint ones, in order, that hold the same instants. */
void intervals_unite(interval_list *list);

/* Of disjoint intervals, so it cannot wrap. */
uint64_t intervals_length(const struct interval *intervals, size_t count);
