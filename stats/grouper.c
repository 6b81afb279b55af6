#include "stats/grouper.h"

void grouper_init(struct grouper *g) {
    size_t sites = g->keys->trace->sites.len;
    for (bit_set parts = keys_context(selection_keys(g->selection)); parts != 0;)
        g->parts[g->part_count++] = set_take(&parts);
    g->memos = mem_alloc(sites, (1 + g->part_count) * sizeof *g->memos);
    g->filters = mem_alloc(g->selection->filters.len, sizeof *g->filters);
}

void grouper_free(struct grouper *g) {
    for (size_t i = 0; i < g->selection->filters.len; i++)
        regex_memo_free(&g->filters[i]);
    free(g->filters);
    free(g->memos);
}

bool grouper_keeps(const struct grouper *g, uint32_t site, const struct context *context) {
    for (size_t i = 0; i < g->selection->filters.len; i++) {
        const struct condition *filter = &g->selection->filters.at[i];
        uint32_t value = key_value(g->keys, filter->key, &g->keys->trace->sites.at[site], context);
        if (!condition_is_met(filter, g->keys, &g->filters[i], value))
            return false;
    }
    return true;
}

uint32_t grouper_add_alone(const struct grouper *g, uint32_t site, const struct context *context) {
    uint32_t identity[] = {[IDENTITY_SCOPE] = g->keys->trace->sites.at[site].scope,
                           [IDENTITY_FIRST_KEY] = groups_count(g->groups)};
    return grouper_keeps(g, site, context) ? groups_add(g->groups, identity) : 0;
}

static void look_up_keys(const struct grouper *g, const struct site *site,
                         const struct context *context, uint32_t values[static KEY_COUNT]) {
    struct tally *tally = g->tally;
    tally->keys_tried |= g->selection->watched;
    for (bit_set wanted = selection_keys(g->selection); wanted != 0;) {
        enum key key = set_take(&wanted);
        values[key] = key_value(g->keys, key, site, context);
        if (values[key] == 0)
            continue;
        tally->keys_seen |= BIT(key) & g->selection->watched;
        if (key_info(key)->remark)
            tally_set_remark(tally, key, values[key],
                             key_info(key)->remark(g->keys, site, context));
    }
}

uint32_t grouper_work_out(const struct grouper *g, uint32_t site_index,
                          const struct context *context) {
    const struct site *site = &g->keys->trace->sites.at[site_index];
    uint32_t values[KEY_COUNT] = {0}, group = 0;
    look_up_keys(g, site, context, values);
    if (grouper_keeps(g, site_index, context)) {
        uint32_t identity[MAX_IDENTITY] = {[IDENTITY_SCOPE] = site->scope};
        for (size_t i = 0; i < g->selection->by.len; i++)
            identity[IDENTITY_FIRST_KEY + i] = values[g->selection->by.at[i]];
        group = groups_add(g->groups, identity);
    }
    return group;
}

uint32_t grouper_remember(const struct grouper *g, uint32_t site, const struct context *context) {
    uint32_t group = grouper_work_out(g, site, context);
    uint32_t *memo = grouper_memo(g, site);
    memo[0] = 1 + group;
    for (size_t i = 0; i < g->part_count; i++)
        memo[1 + i] = context->of[g->parts[i]];
    return group;
}
