/* Applies a query's filters on keys, and finds the group that a span or a table's row goes to. */
#pragma once

#include "base/word.h"
#include "stats/query.h"
#include "stats/tally.h"

struct grouper {
    const struct query *query;
    struct tally *tally;
    struct key_source keys;
    bit_set looked_up; /* keys */

    /* A site's calls have few contexts, so the latest answers are kept. A memo is 1 + the group, or
     * 0, and then those parts of the context that the keys look at. */
    uint32_t *memos;
    uint32_t memos_per_site; /* a power of two */
    size_t part_count;
    enum context_part parts[CONTEXT_COUNT];
    struct regex_memo *filters;
};

/* The groups that it adds to `tally` name strings of the trace. */
void grouper_init(struct grouper *g, struct trace *trace, const struct query *query,
                  struct tally *tally);
void grouper_free(struct grouper *g);

/* Whether the filters keep it. No group is made. */
bool grouper_keeps(struct grouper *g, uint32_t site, const struct context *context);

/* The slow half of grouper_find(). */
uint32_t grouper_work_out(struct grouper *g, uint32_t site, const struct context *context);

static inline uint32_t *grouper_memo(const struct grouper *g, uint32_t site,
                                     const struct context *context) {
    uint32_t hash = 0;
    for (size_t i = 0; i < g->part_count; i++)
        hash = (hash + context->of[g->parts[i]]) * GOLDEN_32;
    size_t index = (size_t)site * g->memos_per_site + (hash >> 24 & (g->memos_per_site - 1));
    return g->memos + index * (1 + g->part_count);
}

/* The number of the group, or 0 if a filter drops it. */
static inline uint32_t grouper_find(struct grouper *g, uint32_t site,
                                    const struct context *context) {
    const uint32_t *memo = grouper_memo(g, site, context);
    bool holds = memo[0] != 0;
    for (size_t i = 0; i < g->part_count; i++)
        holds &= memo[1 + i] == context->of[g->parts[i]];
    return holds ? memo[0] - 1 : grouper_work_out(g, site, context);
}
