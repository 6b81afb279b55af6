/* The host calls that have a correlation id, for the device spans to find. */
#pragma once

#include "base/vec.h"
#include "trace/site.h"

struct launch {
    int64_t correlation;
    uint32_t job, process;
    uint32_t number; /* how many were added before it */
};

/* Starts zeroed. Ids rise with time, so a sorted list serves better than a hash table. */
struct launches {
    VEC(struct launch) all;
    bool is_sorted;
    size_t latest; /* the index that the last search gave */
};

enum launch_search {
    LAUNCH_FOUND,
    LAUNCH_UNKNOWN,
    LAUNCH_TOO_EARLY, /* its id is below every launch's, so it came before the capture */
};

/* All come before the first search. Of several that a process makes with one id, the first counts.
 */
void launches_add(struct launches *launches, const struct site *site, int64_t correlation);
/* For a device span. If several processes of its job used the id, only its own will do. */
enum launch_search launches_find(struct launches *launches, const struct site *site,
                                 int64_t correlation, uint32_t *number);
void launches_free(struct launches *launches);
