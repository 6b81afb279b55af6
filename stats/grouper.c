#include "stats/grouper.h"

/* Where the sites are many, each has few calls, and more memos would only take memory. */
enum { FEW_SITES = 1 << 15, MEMOS_WHERE_FEW = 16 };

void grouper_init(struct grouper *g, struct trace *trace, const struct query *query,
                  struct tally *tally) {
    *g = (struct grouper){
        .query = query,
        .tally = tally,
        .keys = {trace},
        .looked_up = query_keys(query) | query->watched,
        .filters = mem_alloc(query->filters.len, sizeof *g->filters),
    };
    for (bit_set parts = keys_context(g->looked_up); parts != 0;)
        g->parts[g->part_count++] = set_take(&parts);
    g->memos_per_site = g->part_count > 0 && trace->sites.len <= FEW_SITES ? MEMOS_WHERE_FEW : 1;
    g->memos =
        mem_alloc(trace->sites.len * g->memos_per_site, (1 + g->part_count) * sizeof *g->memos);
    for (size_t i = 0; i < query->filters.len; i++)
        g->filters[i].pattern = query->filters.at[i].pattern;
}

void grouper_free(struct grouper *g) {
    key_source_free(&g->keys);
    for (size_t i = 0; i < g->query->filters.len; i++)
        regex_memo_free(&g->filters[i]);
    free(g->filters);
    free(g->memos);
}

static bool passes_filters(struct grouper *g, const uint32_t *values) {
    const struct trace *trace = g->keys.trace;
    for (size_t i = 0; i < g->query->filters.len; i++) {
        const struct filter *filter = &g->query->filters.at[i];
        if (filter->key == KEY_RUN && g->query->leaves_runs_to_analyses)
            continue;
        bool matches =
            regex_memo_find(&g->filters[i], &trace->strings, values[filter->key], trace->err);
        if (matches == filter->excludes)
            return false;
    }
    return true;
}

static void look_up_keys(struct grouper *g, const struct site *site, const struct context *context,
                         uint32_t values[static KEY_COUNT]) {
    struct tally *tally = g->tally;
    tally->keys_tried = true;
    for (bit_set wanted = g->looked_up; wanted != 0;) {
        enum key key = set_take(&wanted);
        values[key] = key_value(&g->keys, key, site, context);
        if (values[key] == 0)
            continue;
        tally->keys_seen |= BIT(key);
        if (key_info(key)->remark)
            tally_set_remark(tally, key, values[key],
                             key_info(key)->remark(&g->keys, site, context));
    }
}

bool grouper_keeps(struct grouper *g, uint32_t site, const struct context *context) {
    uint32_t values[KEY_COUNT] = {0};
    vec_each (filter, &g->query->filters)
        values[filter->key] =
            key_value(&g->keys, filter->key, &g->keys.trace->sites.at[site], context);
    return passes_filters(g, values);
}

uint32_t grouper_work_out(struct grouper *g, uint32_t site_index, const struct context *context) {
    const struct query *query = g->query;
    const struct site *site = &g->keys.trace->sites.at[site_index];
    uint32_t values[KEY_COUNT] = {0}, group = 0;
    look_up_keys(g, site, context, values);
    if (passes_filters(g, values)) {
        uint32_t identity[MAX_IDENTITY];
        identity[IDENTITY_SCOPE] = site->scope;
        size_t key_count = query->is_ungrouped ? 0 : query->by.len;
        for (size_t i = 0; i < key_count; i++)
            identity[IDENTITY_FIRST_KEY + i] = values[query->by.at[i]];
        group = tally_group(g->tally, identity, key_count);
    }
    uint32_t *memo = grouper_memo(g, site_index, context);
    memo[0] = 1 + group;
    for (size_t i = 0; i < g->part_count; i++)
        memo[1 + i] = context->of[g->parts[i]];
    return group;
}
