/* Applies a query's filters on keys, and finds the group that a span or summary goes to. */
#pragma once

#include "stats/keys.h"
#include "stats/tally.h"

struct placement {
    uint32_t group; /* 0 if it is filtered out */
    enum { NO_TENSORS, BYTES_KNOWN, BYTES_UNKNOWN } size;
    int64_t bytes; /* of one call */
};

struct site_memo {
    bool valid;
    struct setting setting;
    struct placement placement;
};

typedef VEC(uint8_t) match_memo; /* by string: 0 until tried, then 1 + whether it matched */

struct grouper {
    const struct query *query;
    struct tally *tally;
    struct key_source keys;
    struct setting relevant; /* all ones in each part that the query can see */
    struct site_memo *memos; /* the latest answer for each site */
    match_memo *filter_memos, under_memo;
};

/* The groups that it adds to `tally` name strings of the trace. */
void grouper_init(struct grouper *g, struct trace *trace, const struct query *query,
                  struct tally *tally);
void grouper_free(struct grouper *g);

bool grouper_matches_under(struct grouper *g, uint32_t op);

void grouper_fill_memo(struct grouper *g, uint32_t site, struct setting setting);

/* Valid until the next call. */
static inline const struct placement *grouper_place(struct grouper *g, uint32_t site,
                                                    struct setting setting) {
    setting =
        (struct setting){setting.run & g->relevant.run, setting.parent & g->relevant.parent,
                         setting.path & g->relevant.path, setting.launcher & g->relevant.launcher};
    const struct site_memo *memo = &g->memos[site];
    if (!memo->valid || memcmp(&memo->setting, &setting, sizeof setting) != 0)
        grouper_fill_memo(g, site, setting);
    return &memo->placement;
}

/* Adds the bytes of `calls` such calls to their group. */
void placement_add_bytes(const struct placement *placement, int64_t calls, struct sums *sums);
