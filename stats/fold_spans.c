#include "stats/fold_spans.h"

static void remark_on_runs(const struct fold *fold) {
    const struct trace *trace = fold->trace;
    const struct runs *runs = &fold->walk->runs;
    struct key_source *keys = fold->grouper.keys;
    for (size_t i = 0; i < runs->markers.len; i++) {
        const struct site *marker = &trace->sites.at[runs->markers.at[i].site];
        struct str step = trace_text(trace, site_key(trace, marker, KEY_STEP));
        if (step.len == 0)
            continue;
        keys->scratch.len = 0;
        buf_printf(&keys->scratch, "step %.*s", STR_BRIEF(step));
        *vec_slot(&keys->run_remarks, i + 1) = intern(keys->strings, buf_str(&keys->scratch));
    }
}

static bool take_runs(const struct fold *fold) {
    struct origin *origin = fold->tally->origins.at;
    const struct runs *runs = &fold->walk->runs;
    origin->runs = (uint32_t)runs->markers.len;
    vec_each (marker, &runs->markers)
        vec_push(&origin->run_lengths, marker->length);
    if (!runs->by_place)
        origin->untimed_runs.len = 0;
    if (!runs->by_place && query_groups_by(fold->query, KEY_RUN))
        remark_on_runs(fold);
    if (origin->runs == 0 && fold->query->run_marker)
        warn(&fold->tally->warnings, WARN_MISSING_KEY, "%s: no op matches --run-marker '%s'",
             origin->path, regex_pattern(fold->query->run_marker));
    return fold_apply_warmup(fold->query, origin, fold->trace->err);
}

static void count_slice(struct scope_tally *all, const struct slice *slice) {
    int64_t calls = 0;
    double self = 0;
    for (size_t i = 0; i < slice->count; i++)
        if (slice->self[i] != MERGED) {
            calls++;
            self += (double)slice->self[i];
        }
    all->calls += calls;
    all->self += self;
    all->has_spans |= calls > 0;
}

/* 0 if it is not selected. */
static inline uint32_t group_of(const struct fold *fold, const struct slice *slice, size_t index) {
    const struct grouper *grouper = &fold->grouper;
    const struct span *span = &slice->spans[index];
    const struct context *context = &slice->contexts[index];
    if (slice->self[index] == MERGED || !fold_is_in_window(fold, span))
        return 0;
    if (grouper->selection->is_under && !context->of[CONTEXT_UNDER])
        return 0;
    uint32_t run = context->of[CONTEXT_RUN];
    if (grouper->selection->takes_all_runs ||
        query_has_run(fold->query, fold->tally->origins.at, run))
        return grouper_find(grouper, span->site, context);
    if (run == 0 && grouper_keeps(grouper, span->site, context))
        grouper->groups->outside_runs[slice->track->scope] += (double)slice->self[index];
    return 0;
}

static void sample_span(const struct fold *fold, const struct slice *slice, size_t index,
                        uint32_t group) {
    uint32_t run = fold_sample_of(fold, &slice->contexts[index]);
    fold_sample(fold, group, (struct sample){run, MEASURE_CALLS, 1});
    fold_sample(fold, group, (struct sample){run, MEASURE_TOTAL, slice->spans[index].duration});
    fold_sample(fold, group, (struct sample){run, MEASURE_SELF, slice->self[index]});
}

static void fold_slice(const struct fold *fold, const struct slice *slice) {
    uint32_t groups[MAX_SLICE];
    bool has_scope = scopes_allow(fold->grouper.selection->scopes, slice->track->scope);
    for (size_t i = 0; i < slice->count; i++) {
        groups[i] = has_scope ? group_of(fold, slice, i) : 0;
        if (groups[i] == 0)
            continue;
        sums_add_span(fold_sums(fold, groups[i]), slice->spans[i].duration, slice->self[i]);
        if (fold->grouper.selection->sampled != 0)
            sample_span(fold, slice, i, groups[i]);
    }
    vec_each (instance, &fold->analyses)
        if (instance->analysis->slice)
            instance->analysis->slice(instance->state, fold, slice, groups);
}

void fold_spans(fold_list *folds) {
    const struct fold *first = folds->at;
    const struct query *query = first->query;
    struct tally *tally = first->tally;
    struct walk_plan plan = {query->context, query->under, query->run_marker, &tally->paths,
                             &tally->warnings};
    vec_each (instance, &query->analyses)
        plan.needs_callers |= instance->analysis->needs_callers;
    plan.needs_callers &= trace_has_scope(first->trace, SCOPE_DEVICE);
    struct walk walk;
    walk_begin(&walk, first->trace, &plan);
    vec_each (fold, folds)
        fold->walk = &walk;
    if (take_runs(first)) {
        folds_begin(folds);
        for (struct slice slice; walk_next(&walk, &slice);) {
            count_slice(&tally->scopes[slice.track->scope], &slice);
            vec_each (fold, folds)
                fold_slice(fold, &slice);
        }
        folds_end(folds);
    }
    vec_each (fold, folds)
        fold->walk = NULL;
    walk_free(&walk);
}
