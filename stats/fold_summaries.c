/* The rows of a ready-made table, into groups. */
#include "stats/fold.h"

static bool check_answerable(const struct query *query, struct error *err) {
    const char *option = query->under                       ? "--under"
                         : query->has_from || query->has_to ? "--from and --to"
                         : query->run_marker                ? "--run-marker"
                                                            : NULL;
    return !option ||
           error_set(err, "a table of sums has no timeline for %s; give a trace", option);
}

/* A row without a path stands at the top, under its op or whatever it is grouped by. */
static uint32_t path_of(struct trace *trace, struct call_tree *tree, const struct site *site) {
    if (site->key[KEY_PATH] == 0) {
        enum key key = KEY_OP;
        while (key + 1 < KEY_COUNT && site->key[key] == 0)
            key++;
        return call_tree_child(tree, 0, site->key[key]);
    }
    uint32_t node = 0;
    for (struct str rest = trace_text(trace, site->key[KEY_PATH]); rest.at;)
        node = call_tree_child(tree, node, trace_string(trace, str_split(&rest, ';')));
    return node;
}

/* Returns whether it was selected. */
static bool fold_summary(struct trace *trace, struct grouper *g, const struct summary *summary,
                         uint32_t first_sample) {
    const struct query *query = g->query;
    struct tally *tally = g->tally;
    const struct site *site = &trace->sites.at[summary->site];
    const struct origin *origin = &trace->origins.at[summary->origin];
    const int64_t *value = summary->measures.value;
    if (!query_has_scope(query, site->scope) || !run_is_selected(query, origin, summary->run))
        return false;
    bool needs_path = query->keep & KEEP_CALL_TREE || query->request.keys & BIT(KEY_PATH);
    uint32_t path = needs_path ? path_of(trace, &tally->tree, site) : 0;
    const struct placement *placement =
        grouper_place(g, summary->site, (struct setting){.path = trace->is_saved ? 0 : path});
    if (placement->group == 0)
        return false;

    struct sums *sums = &tally->sums.at[placement->group - 1];
    sums_add_summary(sums, &summary->measures);
    if (!(summary->measures.known & BIT(MEASURE_BYTES))) {
        /* A saved row with neither bytes nor a signature may still have had tensors. */
        if (trace->is_saved && !(trace->has_signatures && sums_has(sums, MEASURE_CALLS)))
            sums->spoiled |= BIT(MEASURE_BYTES);
        placement_add_bytes(placement, value[MEASURE_CALLS], sums);
    }
    uint32_t run;
    if (query->keep & KEEP_SAMPLES && run_as_sample(origin, summary->run, &run))
        sums_add_sample(sums, (struct sample){first_sample + run,
                                              {value[MEASURE_CALLS], value[MEASURE_TOTAL],
                                               value[MEASURE_SELF]}});
    if (path != 0)
        call_tree_add(&tally->tree, path, site->scope, value[MEASURE_SELF]);
    return true;
}

void fold_summaries(struct trace *trace, struct grouper *grouper) {
    struct tally *tally = grouper->tally;
    uint32_t *first_samples = mem_alloc(trace->origins.len, sizeof *first_samples);
    uint32_t samples = 0;
    bool ok = check_answerable(grouper->query, trace->err);
    vec_each (origin, &trace->origins) {
        ok = ok && apply_warmup(grouper->query, origin, trace->err);
        first_samples[origin - trace->origins.at] = samples;
        samples += origin_samples(origin);
    }
    uint32_t left_out = 0, selected = 0;
    for (size_t i = 0; ok && i < trace->summaries.len; i++) {
        const struct summary *summary = &trace->summaries.at[i];
        enum scope scope = trace->sites.at[summary->site].scope;
        struct scope_tally *all = &tally->scopes[scope];
        all->has_spans = true;
        all->self += (double)summary->measures.value[MEASURE_SELF];
        tally->overflowed |=
            __builtin_add_overflow(all->calls, summary->measures.value[MEASURE_CALLS], &all->calls);
        bool taken = fold_summary(trace, grouper, summary, first_samples[summary->origin]);
        *(taken ? &selected : &left_out) |= BIT(scope);
    }
    /* A stated busy time is that of all the table's rows. */
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
        if (!(selected & BIT(scope)))
            continue;
        tally->scopes[scope].busy = MAX(trace->stated_busy[scope], 0);
        tally->scopes[scope].busy_unknown = trace->stated_busy[scope] < 0 || left_out & BIT(scope);
    }
    free(first_samples);
}
