#include "stats/timeline/launches.h"

static inline bool precedes(const struct launch *a, const struct launch *b) {
    if (a->job != b->job)
        return a->job < b->job;
    if (a->correlation != b->correlation)
        return a->correlation < b->correlation;
    return a->process != b->process ? a->process < b->process : a->number < b->number;
}

#define SORT_ITEM struct launch
#define SORT_PRECEDES precedes
#include "base/merge_sort.h"

void launches_add(struct launches *launches, const struct site *site, int64_t correlation) {
    assert(!launches->is_sorted);
    vec_push(&launches->all,
             (struct launch){correlation, site->job, site->process, (uint32_t)launches->all.len});
}

static bool has_same_id(const struct launch *a, const struct launch *b) {
    return a->correlation == b->correlation && a->job == b->job;
}

static void sort_without_repeats(struct launches *launches) {
    struct launch *all = launches->all.at;
    merge_sort(all, launches->all.len);
    size_t kept = 1;
    for (size_t i = 1; i < launches->all.len; i++)
        if (!has_same_id(&all[i], &all[kept - 1]) || all[i].process != all[kept - 1].process)
            all[kept++] = all[i];
    launches->all.len = kept;
    launches->is_sorted = true;
}

/* The first that does not precede `wanted`. It is usually soon after the one before, and looking
 * there first saves the GPU trace 6%. */
static const struct launch *search(struct launches *launches, const struct launch *wanted) {
    enum { NEARBY = 16 };
    struct launch *all = launches->all.at;
    size_t from = launches->latest, to = from + NEARBY;
    if (to >= launches->all.len || !precedes(&all[from], wanted) || precedes(&all[to], wanted)) {
        from = 0;
        to = launches->all.len;
    }
    launches->latest = (size_t)(sort_lower_bound(all + from, all + to, wanted) - all);
    return all + launches->latest;
}

enum launch_search launches_find(struct launches *launches, const struct site *site,
                                 int64_t correlation, uint32_t *number) {
    if (launches->all.len == 0)
        return LAUNCH_UNKNOWN;
    if (!launches->is_sorted)
        sort_without_repeats(launches);

    struct launch wanted = {correlation, site->job};
    const struct launch *found = search(launches, &wanted), *last = &vec_last(&launches->all);
    if (found > last || found->job != site->job)
        return LAUNCH_UNKNOWN;
    if (found->correlation != correlation) {
        bool is_first_of_job = found == launches->all.at || found[-1].job != site->job;
        return is_first_of_job ? LAUNCH_TOO_EARLY : LAUNCH_UNKNOWN;
    }
    if (found < last && has_same_id(found + 1, found)) {
        wanted.process = site->process;
        found = search(launches, &wanted);
        if (found > last || !has_same_id(found, &wanted) || found->process != wanted.process)
            return LAUNCH_UNKNOWN;
    }
    *number = found->number;
    return LAUNCH_FOUND;
}

void launches_free(struct launches *launches) {
    vec_free(&launches->all);
}
