#include "stats/fold_rows.h"

#define NO_TIMELINE "a table of sums has no timeline for %s; give a trace"

/* What the query has that takes a timeline, or NULL. */
static const char *need_of_timeline(const struct query *query, const struct trace *trace) {
    if (query->needs_timeline_for)
        return query->needs_timeline_for;
    if (query->under && !trace->has_whole_stacks)
        return "--under";
    if (query->has_from || query->has_to)
        return "--from and --to";
    return query->run_marker ? "--run-marker" : NULL;
}

/* A producer's table often lies beside its trace, so a directory goes on without it. A saved report
 * may stand for recordings that are not there, and is passed over only by a command that reads
 * none. */
static bool check_answerable(const struct query *query, const struct trace *trace) {
    const char *need = need_of_timeline(query, trace);
    if (trace->saved && need && !query->needs_timeline_for)
        return error_set(trace->err, NO_TIMELINE, need);
    bool is_without_runs = !trace->saved && trace->origins.at->runs == 0;
    if (!need && is_without_runs && query->warmup > 0)
        need = "--warmup";
    return !need || error_set_kind(trace->err, ERROR_NO_DATA, NO_TIMELINE, need);
}

/* A row that has only one of the two paths has it for both. One that has neither stands at the top,
 * under its op or whatever it is grouped by. */
static uint32_t path_of_row(const struct fold *fold, const struct site *site, enum key key) {
    uint32_t path = site_key(fold->trace, site, key);
    if (path == 0)
        path = site_key(fold->trace, site, key == KEY_PATH ? KEY_STACK : KEY_PATH);
    if (path != 0)
        return path;
    uint32_t name = 0;
    for (enum key other = 0; name == 0 && other < KEY_COUNT; other++)
        name = site_key(fold->trace, site, other);
    return paths_extend(&fold->tally->paths, 0, name);
}

/* By path: whether any of its ops matches --under. NULL without that option. */
static bool *find_paths_under(const struct query *query, const struct trace *trace) {
    if (!query->under)
        return NULL;
    bool *is_under = mem_alloc(paths_count(&trace->paths) + 1, sizeof *is_under);
    struct regex_memo pattern = {query->under};
    for (uint32_t number = 1; number <= paths_count(&trace->paths); number++) {
        struct path path = paths_at(&trace->paths, number);
        is_under[number] = is_under[path.parent] ||
                           regex_memo_find(&pattern, &trace->strings, path.op, trace->err);
    }
    regex_memo_free(&pattern);
    return is_under;
}

static struct context context_of_row(const struct fold *fold, const struct site *site) {
    const struct selection *selection = fold->grouper.selection;
    struct context context = {0};
    /* A saved row may mix calls from any depth, so only a drawing makes up a path for it. */
    if (fold->trace->saved && !selection->is_call_tree)
        return context;
    if (set_has(selection_keys(selection), KEY_PATH))
        context.of[CONTEXT_PATH] = path_of_row(fold, site, KEY_PATH);
    if (set_has(selection_keys(selection), KEY_STACK))
        context.of[CONTEXT_STACK] = path_of_row(fold, site, KEY_STACK);
    return context;
}

static void fold_row(const struct fold *fold, const struct summary *summary,
                     struct placed_row row) {
    const struct grouper *grouper = &fold->grouper;
    enum scope scope = row.site->scope;
    if (!scopes_allow(grouper->selection->scopes, scope))
        return;
    if (!query_has_run(fold->query, &fold->tally->origins.at[summary->origin], summary->run)) {
        if (summary->run == 0 && grouper_keeps(grouper, summary->site, &(struct context){0}))
            grouper->groups->outside_runs[scope] += (double)row.measures.value[MEASURE_SELF];
        return;
    }
    struct context context = context_of_row(fold, row.site);
    /* Saved rows share no sites, so remembering each one's group would cost 3% more memory. */
    row.group = fold->trace->saved ? grouper_work_out(grouper, summary->site, &context)
                                   : grouper_find(grouper, summary->site, &context);
    if (row.group == 0)
        return;
    sums_add_summary(fold_sums(fold, row.group), &row.measures);
    sums_lack(fold_sums(fold, row.group), summary->unstated);
    for (bit_set rest = row.measures.known & fold->grouper.selection->sampled; rest != 0;) {
        enum measure measure = set_take(&rest);
        fold_sample(fold, row.group,
                    (struct sample){row.sample, measure, row.measures.value[measure]});
    }
    vec_each (instance, &fold->analyses)
        if (instance->analysis->row)
            instance->analysis->row(instance->state, fold, &row);
}

static void count_row(struct tally *tally, const struct summary *summary,
                      const struct placed_row *row) {
    struct origin *origin = &tally->origins.at[summary->origin];
    if (row->site->scope == SCOPE_HOST)
        origin_add_host_time(origin, summary->run, row->measures.value[MEASURE_SELF]);
    struct scope_tally *all = &tally->scopes[row->site->scope];
    all->has_spans = true;
    all->self += (double)row->measures.value[MEASURE_SELF];
    tally->overflowed |=
        __builtin_add_overflow(all->calls, row->measures.value[MEASURE_CALLS], &all->calls);
}

void fold_rows(fold_list *folds) {
    const struct trace *trace = folds->at->trace;
    struct tally *tally = folds->at->tally;
    if (!check_answerable(folds->at->query, trace) || !folds_begin(folds))
        return;
    vec_each (origin, &tally->origins) {
        bool may_have_all_runs =
            origin->run_lengths.len > 0 || origin->runs <= trace->summaries.len;
        if (!origin->saved.is_filtered && may_have_all_runs)
            vec_extend(&origin->host_times, origin->runs);
    }
    bool *is_under = find_paths_under(folds->at->query, trace);
    vec_each (summary, &trace->summaries) {
        struct placed_row row = {&trace->sites.at[summary->site], summary_measures(trace, summary)};
        row.sample = origin_sample_of(&tally->origins.at[summary->origin], summary->run);
        if (row.sample != NO_SAMPLE)
            row.sample += folds->at->first_samples[summary->origin];
        count_row(tally, summary, &row);
        if (is_under && !is_under[site_key(trace, row.site, KEY_PATH)])
            continue;
        vec_each (fold, folds)
            fold_row(fold, summary, row);
    }
    free(is_under);
    for (enum scope scope = 0; trace->saved && scope < SCOPE_COUNT; scope++)
        tally->groups.at[MAIN_SELECTION].outside_runs[scope] +=
            (double)trace->saved->outside_runs[scope];
    folds_end(folds);
}
