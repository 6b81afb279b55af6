/* The collectives of each rank, not yet matched with those of the others. */
#pragma once

#include "stats/query.h"
#include "trace/collective.h"

struct rank_record {
    int64_t rank;
    uint32_t origin;
    uint32_t world_size, group_count; /* as its producer states them, or 0 */
    collective_list collectives;      /* in the order in which they were issued */
};

typedef VEC(struct rank_record) rank_list;

/* Its state starts with a rank_list. */
extern const struct analysis collectives_analysis;

/* Runs it on a new selection, which takes only those of the user's filters that choose runs or
 * ranks. */
void collectives_add(struct query *query);
