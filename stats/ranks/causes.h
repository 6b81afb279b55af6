/* What a straggler did while the others waited. That takes a second reading of some traces, since
 * only the first tells where to look. */
#pragma once

#include "stats/ranks/lateness.h"

/* With more ranks than this, the stragglers are compared with so many, spread evenly. */
enum { MOST_RANKS_TO_READ = 64 };

/* Where one rank is looked at: from the end of a meeting's anchor on. */
struct approach {
    int64_t rank;
    int64_t from, issued, start;
    const struct arrival *arrival;
};

struct cause {
    uint32_t rank; /* an index into the ranks */
    uint32_t op;   /* a string of the second reading's tally */
    int64_t excess;
};

/* Starts zeroed, and borrows the lateness. */
struct causes {
    const struct lateness *lateness;
    bool *is_read;                   /* by rank */
    VEC(struct approach) approaches; /* by rank, and then by time */
    VEC(struct cause) all;           /* by rank, the largest first */
};

/* Chooses among the ranks for which `can_be_read` holds, and adds their analysis to an empty query.
 * False if there is nothing to look for. */
bool causes_plan(struct causes *causes, const struct lateness *lateness, const bool *can_be_read,
                 struct query *query);
/* From the tally of that query. */
void causes_find(struct causes *causes, const struct tally *tally);
void causes_free(struct causes *causes);
