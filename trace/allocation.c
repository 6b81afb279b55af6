#include "trace/allocation.h"

#include <stdbool.h>

static inline bool precedes(const struct allocation *a, const struct allocation *b) {
    return a->time != b->time ? a->time < b->time : a->place < b->place;
}

#define SORT_ITEM struct allocation
#define SORT_PRECEDES precedes
#include "base/merge_sort.h"

void allocations_sort(allocation_list *allocations) {
    merge_sort(allocations->at, allocations->len);
}
