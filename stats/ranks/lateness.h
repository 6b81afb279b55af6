/* Who waited at the matched collectives, and who was late. docs/ranks.md defines the figures. */
#pragma once

#include "base/intervals.h"
#include "stats/ranks/matching.h"

struct rank_times {
    int64_t transfer, wait, late;
    bool is_straggler;
};

/* One rank at a meeting that someone can be blamed for. */
struct arrival {
    const struct member *member;
    int64_t anchor_end; /* by its own clock */
    int64_t late;
};

struct lateness {
    const struct matching *matching;
    struct rank_times *of_ranks;
    VEC(struct arrival) arrivals; /* meeting by meeting */
    size_t blamed_meetings;
    int64_t usual_span; /* from a rank's first matched end to its last */
};

/* Borrows the matching. Fails if a sum overflows. */
bool lateness_find(struct lateness *lateness, const struct matching *matching, struct error *err);
void lateness_free(struct lateness *lateness);

/* Its shortest duration among the ranks. */
int64_t meeting_transfer(const struct matching *matching, const struct meeting *meeting);

static inline int64_t member_duration(const struct member *member) {
    return member->collective->end - member->collective->start;
}
