#include "stats/fold_spans.h"

#include "base/utf8.h"

/* Adds the origin of a further process, which is called PATH#NUMBER as a further trace would be. */
static void add_origin(const struct fold *fold) {
    origin_list *origins = &fold->tally->origins;
    struct origin origin = origin_copy(fold->trace->origins.at);
    struct buf path = {0};
    buf_printf(&path, "%s#%zu", origin.path, origins->len + 1);
    free(origin.path);
    origin.path = buf_detach(&path);
    origin.lines = origin.matched_lines = 0; /* the first has counted them */
    vec_push(origins, origin);
}

static void take_process(struct origin *origin, const struct trace *trace,
                         const struct recording_runs *recording) {
    const struct site *marker = span_site(trace, recording->markers.at->span);
    origin->process = str_copy(trace_text(trace, recording->process));
    origin->has_rank =
        marker->rank != 0 && decimal_read(trace_text(trace, marker->rank), 0, &origin->rank);
}

static struct recording_keys keys_of_recording(const struct fold *fold, const struct origin *origin,
                                               const struct recording_runs *recording) {
    const struct trace *trace = fold->trace;
    /* Rows by file and run can be saved and read back, so they must tell the processes apart. */
    const char *file = query_keeps_runs(fold->query) ? origin->path : trace->path;
    struct recording_keys keys = {utf8_intern(&fold->tally->strings, str_of(file))};
    vec_each (marker, &recording->markers)
        vec_push(&keys.steps, marker->span
                                  ? site_key(trace, span_site(trace, marker->span), KEY_MARKED_STEP)
                                  : 0);
    return keys;
}

static void take_runs(const struct fold *fold) {
    const struct runs *runs = &fold->walk->runs;
    struct key_source *keys = fold->grouper.keys;
    keys->recording_of_site = runs->recording_of_site;
    for (size_t i = 0; i < runs->recordings.len; i++) {
        const struct recording_runs *recording = &runs->recordings.at[i];
        if (i > 0)
            add_origin(fold);
        struct origin *origin = &fold->tally->origins.at[i];
        if (runs->recordings.len > 1)
            take_process(origin, fold->trace, recording);
        origin->runs = (uint32_t)recording->markers.len;
        origin->false_runs = recording->false_runs;
        vec_each (marker, &recording->markers)
            vec_push(&origin->run_lengths, marker->length);
        if (set_has(fold->query->context, CONTEXT_RUN))
            vec_extend(&origin->host_times, origin->runs);
        if (!runs->by_place)
            origin->untimed_runs.len = 0;
        vec_push(&keys->recordings, keys_of_recording(fold, origin, recording));
    }
    if (fold->tally->origins.at->runs == 0 && fold->query->run_marker)
        warn(&fold->tally->warnings, WARN_MISSING_KEY, "%s: no op matches --run-marker '%s'",
             fold->trace->path, regex_pattern(fold->query->run_marker));
}

static void count_slice(const struct fold *fold, const struct slice *slice) {
    struct scope_tally *all = &fold->tally->scopes[slice->track->scope];
    int64_t calls = 0;
    double self = 0;
    for (size_t i = 0; i < slice->count; i++)
        if (slice->self[i] != MERGED) {
            calls++;
            self += (double)slice->self[i];
            if (slice->track->scope == SCOPE_HOST)
                origin_add_host_time(fold_origin(fold, slice->spans[i].site),
                                     slice->contexts[i].of[CONTEXT_RUN], slice->self[i]);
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
        query_has_run(fold->query, fold_origin(fold, span->site), run))
        return grouper->selection->is_per_span ? grouper_add_alone(grouper, span->site, context)
                                               : grouper_find(grouper, span->site, context);
    if (run == 0 && grouper_keeps(grouper, span->site, context))
        grouper->groups->outside_runs[slice->track->scope] += (double)slice->self[index];
    return 0;
}

static void sample_span(const struct fold *fold, const struct slice *slice, size_t index,
                        uint32_t group) {
    uint32_t run = fold_sample_of(fold, slice, index);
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
    take_runs(first);
    if (folds_begin(folds)) {
        for (struct slice slice; walk_next(&walk, &slice);) {
            count_slice(first, &slice);
            vec_each (fold, folds)
                fold_slice(fold, &slice);
        }
        folds_end(folds);
    }
    vec_each (fold, folds)
        fold->walk = NULL;
    first->grouper.keys->recording_of_site = NULL;
    walk_free(&walk);
}
