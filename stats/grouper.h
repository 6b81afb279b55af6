/* Applies a selection's filters, and finds the group that a span or a table's row goes to. */
#pragma once

#include "stats/tally.h"

struct grouper {
    const struct selection *selection;
    struct groups *groups;
    struct tally *tally;
    struct key_source *keys;
    struct regex_memo *filters;

    /* The latest answer for each site: 1 + the group, or 0, and then those parts of the context
     * that the keys look at. */
    uint32_t *memos;
    size_t part_count;
    enum context_part parts[CONTEXT_COUNT];
};

/* Set the first four fields, which are borrowed, and zero the rest. */
void grouper_init(struct grouper *g);
void grouper_free(struct grouper *g);

/* Whether the filters keep it. No group is made. */
bool grouper_keeps(const struct grouper *g, uint32_t site, const struct context *context);

/* Makes a group for one span, or returns 0 if a filter drops it. */
uint32_t grouper_add_alone(const struct grouper *g, uint32_t site, const struct context *context);
/* As grouper_find(), for a site that is asked about only once. */
uint32_t grouper_work_out(const struct grouper *g, uint32_t site, const struct context *context);
/* The slow half of grouper_find(). */
uint32_t grouper_remember(const struct grouper *g, uint32_t site, const struct context *context);

static inline uint32_t *grouper_memo(const struct grouper *g, uint32_t site) {
    return g->memos + (size_t)site * (1 + g->part_count);
}

/* The number of the group, or 0 if a filter drops it. */
static inline uint32_t grouper_find(const struct grouper *g, uint32_t site,
                                    const struct context *context) {
    const uint32_t *memo = grouper_memo(g, site);
    bool holds = memo[0] != 0;
    for (size_t i = 0; i < g->part_count; i++)
        holds &= memo[1 + i] == context->of[g->parts[i]];
    return holds ? memo[0] - 1 : grouper_remember(g, site, context);
}
