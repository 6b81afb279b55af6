#include "stats/timeline/walk.h"

void walk_begin(struct walk *walk, const struct trace *trace, const struct walk_plan *plan) {
    *walk = (struct walk){
        .trace = trace,
        .plan = *plan,
        .first_start = INT64_MAX,

        .durations = mem_alloc(MAX_SLICE, sizeof *walk->durations),
        .contexts = mem_alloc(MAX_SLICE, sizeof *walk->contexts),
    };
    vec_each (track, &trace->tracks)
        if (track->spans.len > 0)
            walk->first_start = MIN(walk->first_start, track->spans.at[0].start);
    runs_find(&walk->runs, trace, plan->run_marker);
    if (plan->context != 0)
        callers_number_spans(&walk->callers, trace);
    bool follows_autograd = (plan->context & (BIT(CONTEXT_STACK) | BIT(CONTEXT_UNDER))) != 0;
    if (plan->needs_callers || (follows_autograd && callers_cross_threads(trace)))
        callers_find(&walk->callers, trace);
    walk->lineages =
        (struct lineages){trace, &walk->callers, plan->paths, plan->context, {plan->under}};
    lineages_init(&walk->lineages);
}

/* The track that has the next span; NULL after the last. */
static const struct track *find_track(struct walk *walk) {
    for (; walk->scope < SCOPE_COUNT; walk->scope++, walk->track = 0)
        for (; walk->track < walk->trace->tracks.len; walk->track++) {
            const struct track *track = &walk->trace->tracks.at[walk->track];
            if (track->scope != walk->scope)
                continue;
            if (walk->span < track->spans.len)
                return track;
            walk->span = walk->nested_to = 0;
        }
    return NULL;
}

/* Sets the self times and the depths, and may shorten the slice. */
static void nest_slice(struct walk *walk, struct slice *slice) {
    if (walk->span == walk->nested_to) {
        size_t remaining = slice->track->spans.len - walk->span;
        walk->nested_from = walk->span;
        walk->nested_to = walk->span + nest(&walk->nesting, walk->trace, slice->spans, remaining,
                                            walk->plan.warnings);
    }
    size_t offset = walk->span - walk->nested_from;
    slice->count = MIN(slice->count, walk->nested_to - walk->span);
    slice->self = walk->nesting.self.at + offset;
    slice->depths = walk->nesting.depth.at + offset;
}

/* The self times of spans that do not nest. */
static void take_durations(struct walk *walk, const struct slice *slice) {
    for (size_t i = 0; i < slice->count; i++) {
        walk->durations[i] = slice->spans[i].duration;
    }
}

static void find_contexts(struct walk *walk, const struct slice *slice) {
    bool needs_runs = set_has(walk->plan.context, CONTEXT_RUN);
    bool needs_lineage = lineages_matter(&walk->lineages);
    if (needs_runs || needs_lineage)
        memset(walk->contexts, 0, slice->count * sizeof *walk->contexts);
    for (size_t i = 0; needs_runs && i < slice->count; i++)
        walk->contexts[i].of[CONTEXT_RUN] =
            run_of(&walk->runs, slice->track->thread, &slice->spans[i]);
    if (needs_lineage)
        lineages_follow(&walk->lineages, slice, walk->contexts);
}

bool walk_next(struct walk *walk, struct slice *slice) {
    const struct track *track = find_track(walk);
    if (!track)
        return false;
    *slice = (struct slice){.track = track,
                            .count = MIN(track->spans.len - walk->span, MAX_SLICE),
                            .first_number = walk->spans_done,
                            .spans = track->spans.at + walk->span,
                            .self = walk->durations,
                            .contexts = walk->contexts};
    if (track_nests(track))
        nest_slice(walk, slice);
    else
        take_durations(walk, slice);
    find_contexts(walk, slice);
    assert(slice->count > 0);
    walk->span += slice->count;
    walk->spans_done += (uint32_t)slice->count;
    return true;
}

void walk_free(struct walk *walk) {
    runs_free(&walk->runs);
    callers_free(&walk->callers);
    nesting_free(&walk->nesting);
    lineages_free(&walk->lineages);
    free(walk->durations);
    free(walk->contexts);
}
