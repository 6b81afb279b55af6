/* Which collectives of different ranks are the same one. No step compares the clocks of two ranks.
 */
#pragma once

#include "stats/analyses/collectives.h"
#include "stats/tally.h"

/* One rank at a meeting. */
struct member {
    const struct collective *collective;
    uint32_t rank;    /* an index into the ranks */
    uint32_t meeting; /* likewise */
};

/* A collective that all ranks of its group have, and that none can finish alone. */
struct meeting {
    uint32_t first_member, member_count; /* the lowest rank comes first */
};

/* Starts zeroed, and borrows the ranks. */
struct matching {
    const rank_list *ranks;
    VEC(struct member) members;
    VEC(struct meeting) meetings;
};

/* Sorts the ranks. Fails if one is there twice. What cannot be matched goes to the tally's
 * warnings. */
bool matching_find(struct matching *matching, rank_list *ranks, struct tally *tally,
                   struct error *err);
void matching_free(struct matching *matching);

static inline const struct member *meeting_members(const struct matching *matching,
                                                   const struct meeting *meeting) {
    return &matching->members.at[meeting->first_member];
}

/* How many ranks the job has, by their own word or else by their number. */
uint32_t ranks_in_job(const rank_list *ranks);
