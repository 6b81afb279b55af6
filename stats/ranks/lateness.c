#include "stats/ranks/lateness.h"

/* A straggler is so many times as late as the usual rank, and for this percentage of the time. */
enum { STRAGGLER_FACTOR = 3, STRAGGLER_PERCENT = 5 };

int64_t meeting_transfer(const struct matching *matching, const struct meeting *meeting) {
    int64_t shortest = INT64_MAX;
    for (uint32_t i = 0; i < meeting->member_count; i++)
        shortest = MIN(shortest, member_duration(&meeting_members(matching, meeting)[i]));
    return shortest;
}

static int by_rank_and_start(const void *left, const void *right) {
    const struct member *a = *(const struct member *const *)left,
                        *b = *(const struct member *const *)right;
    if (a->rank != b->rank)
        return ORDER(a->rank, b->rank);
    return a->collective->start != b->collective->start
               ? ORDER(a->collective->start, b->collective->start)
               : ORDER(a, b);
}

static int by_rank(const void *left, const void *right) {
    return ORDER(((const struct member *)left)->rank, ((const struct member *)right)->rank);
}

/* The same rank at another meeting, or NULL. */
static const struct member *member_at(const struct matching *m, uint32_t meeting,
                                      const struct member *member) {
    const struct meeting *other = &m->meetings.at[meeting];
    return bsearch(member, meeting_members(m, other), other->member_count, sizeof *member, by_rank);
}

static bool is_anchor(const struct matching *m, uint32_t earlier, const struct meeting *meeting) {
    for (uint32_t i = 0; i < meeting->member_count; i++) {
        const struct member *member = &meeting_members(m, meeting)[i],
                            *before = member_at(m, earlier, member);
        if (!before || before->collective->end > member->collective->start)
            return false;
    }
    return true;
}

/* `is_used` marks the members whose end has had its first meeting after it. */
static void blame(struct lateness *l, const struct meeting *meeting, uint32_t anchor,
                  bool *is_used) {
    const struct matching *m = l->matching;
    const struct member *members = meeting_members(m, meeting);
    if (is_used[member_at(m, anchor, members) - m->members.at])
        return;
    time_list durations = {0};
    for (uint32_t i = 0; i < meeting->member_count; i++)
        vec_push(&durations, member_duration(&members[i]));
    series_sort((struct series){durations.at, durations.len});
    for (uint32_t i = 0; i < meeting->member_count; i++) {
        const struct member *before = member_at(m, anchor, &members[i]);
        is_used[before - m->members.at] = true;
        int64_t late = MAX(durations.at[durations.len / 2] - member_duration(&members[i]), 0);
        vec_push(&l->arrivals, (struct arrival){&members[i], before->collective->end, late});
        l->of_ranks[members[i].rank].late += late;
    }
    l->blamed_meetings++;
    vec_free(&durations);
}

/* Each meeting is looked at from its lowest rank. `own` are one rank's members, by their start. */
static void blame_from_rank(struct lateness *l, const struct member *const *own, size_t count,
                            bool *is_used) {
    const struct matching *m = l->matching;
    for (size_t i = 0; i < count; i++) {
        const struct meeting *meeting = &m->meetings.at[own[i]->meeting];
        if (meeting_members(m, meeting) != own[i])
            continue;
        size_t after = i;
        while (after > 0 && !is_anchor(m, own[after - 1]->meeting, meeting))
            after--;
        if (after > 0)
            blame(l, meeting, own[after - 1]->meeting, is_used);
    }
}

/* Returns the time from its first end to its last. */
static int64_t add_up_rank(struct rank_times *times, const struct member *const *own, size_t count,
                           const int64_t *transfers) {
    interval_list waits = {0};
    struct interval ends = {INT64_MAX, INT64_MIN};
    for (size_t i = 0; i < count; i++) {
        const struct collective *collective = own[i]->collective;
        times->transfer += transfers[own[i]->meeting];
        intervals_add(&waits, (struct interval){collective->start,
                                                collective->end - transfers[own[i]->meeting]});
        intervals_widen(&ends, (struct interval){collective->end, collective->end});
    }
    times->wait = (int64_t)intervals_length(waits.at, waits.len);
    vec_free(&waits);
    return ends.to - ends.from;
}

static int64_t lower_median(time_list *values) {
    series_sort((struct series){values->at, values->len});
    return values->len > 0 ? values->at[(values->len - 1) / 2] : 0;
}

static void find_stragglers(struct lateness *l) {
    time_list lates = {0};
    for (size_t rank = 0; rank < l->matching->ranks->len; rank++)
        vec_push(&lates, l->of_ranks[rank].late);
    double least = MAX(STRAGGLER_FACTOR * (double)lower_median(&lates),
                       (double)l->usual_span * STRAGGLER_PERCENT / 100);
    for (size_t rank = 0; rank < l->matching->ranks->len; rank++)
        l->of_ranks[rank].is_straggler =
            l->of_ranks[rank].late > 0 && (double)l->of_ranks[rank].late >= least;
    vec_free(&lates);
}

/* Every sum here is a part of that of all durations, and every difference lies within one rank's
 * ends. */
static bool fits(const struct matching *m) {
    int64_t sum = 0;
    vec_each (member, &m->members) {
        bool is_near =
            member->collective->start > -DECIMAL_LIMIT && member->collective->end < DECIMAL_LIMIT;
        if (!is_near || __builtin_add_overflow(sum, member_duration(member), &sum))
            return false;
    }
    return true;
}

bool lateness_find(struct lateness *l, const struct matching *m, struct error *err) {
    *l = (struct lateness){m, mem_alloc(m->ranks->len, sizeof *l->of_ranks)};
    if (!fits(m))
        return error_set(err, OVERFLOW_MESSAGE);
    time_list spans = {0};
    int64_t *transfers = mem_alloc(m->meetings.len, sizeof *transfers);
    for (size_t i = 0; i < m->meetings.len; i++)
        transfers[i] = meeting_transfer(m, &m->meetings.at[i]);
    VEC(const struct member *) order = {0};
    vec_each (member, &m->members)
        vec_push(&order, member);
    vec_sort(&order, by_rank_and_start);
    bool *is_used = mem_alloc(m->members.len, sizeof *is_used);
    for (size_t first = 0, end = 0; first < order.len; first = end) {
        while (end < order.len && order.at[end]->rank == order.at[first]->rank)
            end++;
        vec_push(&spans, add_up_rank(&l->of_ranks[order.at[first]->rank], order.at + first,
                                     end - first, transfers));
        blame_from_rank(l, order.at + first, end - first, is_used);
    }
    l->usual_span = lower_median(&spans);
    find_stragglers(l);
    free(is_used);
    vec_free(&order);
    vec_free(&spans);
    free(transfers);
    return true;
}

void lateness_free(struct lateness *lateness) {
    free(lateness->of_ranks);
    vec_free(&lateness->arrivals);
}
