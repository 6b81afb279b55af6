#include "stats/timeline/lineage.h"

void lineages_init(struct lineages *l) {
    if (set_has(l->wanted, CONTEXT_MODULE))
        l->has_modules |= modules_find_classes(&l->modules, l->trace);
    if (set_has(l->wanted, CONTEXT_SOURCE))
        frames_find(&l->frames, l->trace);
    if (l->under.pattern)
        l->has_modules |= modules_find_matching(&l->modules, l->trace, &l->under);
    for (bit_set parts = l->wanted & ~BIT(CONTEXT_PARENT); parts != 0;)
        l->handed_down[l->handed_down_count++] = set_take(&parts);
}

bool lineages_matter(const struct lineages *l) {
    bit_set only_from_launches = BIT(CONTEXT_RUN) | BIT(CONTEXT_LAUNCH) | BIT(CONTEXT_LAUNCHER);
    if (l->wanted & ~only_from_launches)
        return true;
    return l->wanted != 0 && trace_has_number(l->trace, NUMBER_CORRELATION);
}

/* Adds an op to the parts that follow callers across threads. */
static inline void descend_stack(struct lineages *l, struct lineage *own, uint32_t op) {
    const struct trace *trace = l->trace;
    if (set_has(l->wanted, CONTEXT_STACK))
        own->stack = paths_extend(l->paths, own->stack, op);
    if (l->under.pattern && !own->is_under)
        own->is_under = regex_memo_find(&l->under, &trace->strings, op, trace->err);
}

/* Turns a copy of the lineage above a span into its own. */
static inline void descend(struct lineages *l, struct lineage *own, const struct span *span) {
    const struct site *site = span_site(l->trace, span);
    own->op = site->op;
    if (set_has(l->wanted, CONTEXT_PATH))
        own->path = paths_extend(l->paths, own->path, own->op);
    descend_stack(l, own, own->op);
    if (site->launches)
        own->op_site = span->site + 1;
    if (site->annotates)
        own->annotation_site = span->site + 1;
    own->phase = MAX(own->phase, site->phase);
    if (own->stage == NO_SERVING_STEP)
        own->stage = site->stage;
    if (site->phase == PHASE_BACKWARD)
        own->forward_module = modules_of_forward_op(&l->modules, l->trace, span);
}

/* What an outermost span of the host has from its caller on another thread, if it has one. */
static struct lineage lineage_of_caller(struct lineages *l, uint32_t number) {
    const struct called *spans = l->callers->spans;
    if (!spans || spans[number].caller == 0)
        return (struct lineage){0};
    if (spans[number].caller != l->latest_caller) {
        l->latest_caller = spans[number].caller;
        id_list upwards = {0};
        for (uint32_t above = l->latest_caller; above != 0; above = spans[above - 1].caller)
            vec_push(&upwards, l->trace->sites.at[spans[above - 1].site].op);
        l->of_latest_caller = (struct lineage){0};
        while (upwards.len > 0)
            descend_stack(l, &l->of_latest_caller, upwards.at[--upwards.len]);
        vec_free(&upwards);
    }
    return l->of_latest_caller;
}

static void add_modules(struct lineages *l, uint32_t thread, const struct span *span,
                        struct context *context) {
    uint32_t module = covers_at(&l->modules.classes, thread, span->start);
    if (module != 0)
        context->of[CONTEXT_MODULE] = module;
    context->of[CONTEXT_UNDER] |= covers_at(&l->modules.matching, thread, span->start);
}

static uint32_t source_of(const struct lineages *l, uint32_t thread, const struct span *span) {
    const struct span *frame =
        frames_around(&l->frames, thread, (struct interval){span->start, span_end(span)});
    return frame ? site_key(l->trace, span_site(l->trace, frame), KEY_SOURCE) : 0;
}

static void note_launch(struct lineages *l, const struct span *span, uint32_t number,
                        uint32_t launcher, const struct context *context) {
    launches_add(&l->launches, span_site(l->trace, span),
                 span_number(l->trace, span, NUMBER_CORRELATION));
    struct context for_device = *context;
    for_device.of[CONTEXT_LAUNCH] = number + 1;
    for_device.of[CONTEXT_LAUNCHER] = launcher;
    vec_reserve(&l->of_launches, l->handed_down_count);
    for (size_t i = 0; i < l->handed_down_count; i++)
        l->of_launches.at[l->of_launches.len++] = for_device.of[l->handed_down[i]];
}

static void take_from_launch(struct lineages *l, const struct span *span, struct context *context) {
    int64_t correlation = span_number(l->trace, span, NUMBER_CORRELATION);
    if (correlation == NO_NUMBER)
        return;
    uint32_t launch;
    switch (launches_find(&l->launches, span_site(l->trace, span), correlation, &launch)) {
    case LAUNCH_FOUND:
        for (size_t i = 0; i < l->handed_down_count; i++)
            context->of[l->handed_down[i]] = l->of_launches.at[launch * l->handed_down_count + i];
        break;
    case LAUNCH_TOO_EARLY:
        context->of[CONTEXT_RUN] = 0;
        context->of[CONTEXT_LAUNCH] = LAUNCHED_BEFORE_CAPTURE;
        break;
    case LAUNCH_UNKNOWN: break;
    }
}

static struct lineage lineage_of_launch(const struct context *context) {
    return (struct lineage){.path = context->of[CONTEXT_PATH],
                            .stack = context->of[CONTEXT_STACK],
                            .phase = context->of[CONTEXT_PHASE],
                            .stage = context->of[CONTEXT_STAGE],
                            .is_under = context->of[CONTEXT_UNDER]};
}

static bool is_launch(const struct lineages *l, const struct span *span) {
    return span_number(l->trace, span, NUMBER_CORRELATION) != NO_NUMBER;
}

static void follow_ancestors(struct lineages *l, const struct slice *slice,
                             struct context *contexts) {
    enum scope scope = slice->track->scope;
    for (uint32_t i = 0; i < slice->count; i++) {
        const struct span *span = &slice->spans[i];
        struct context *context = &contexts[i];
        uint32_t number = slice->first_number + i, depth = slice_depth(slice, i);
        struct lineage own;
        if (depth > 0)
            own = l->of_ancestors.at[depth - 1];
        else
            own = scope == SCOPE_HOST ? lineage_of_caller(l, number) : lineage_of_launch(context);

        context->of[CONTEXT_PARENT] = own.op;
        if (!slice_is_merged(slice, i))
            descend(l, &own, span);
        *vec_slot(&l->of_ancestors, depth) = own;
        context->of[CONTEXT_PATH] = own.path;
        context->of[CONTEXT_STACK] = own.stack;
        context->of[CONTEXT_PHASE] = own.phase;
        context->of[CONTEXT_STAGE] = own.stage;
        context->of[CONTEXT_UNDER] = own.is_under;
        if (l->frames.all.len > 0 && scope != SCOPE_DEVICE)
            context->of[CONTEXT_SOURCE] = source_of(l, slice->track->thread, span);

        if (l->has_modules && scope != SCOPE_DEVICE) {
            context->of[CONTEXT_MODULE] = own.forward_module;
            add_modules(l, slice->track->thread, span, context);
        }
        if (scope == SCOPE_HOST && is_launch(l, span))
            note_launch(l, span, number, own.op_site != 0 ? own.op_site : own.annotation_site,
                        context);
    }
}

void lineages_follow(struct lineages *l, const struct slice *slice, struct context *contexts) {
    enum scope scope = slice->track->scope;
    for (size_t i = 0; scope == SCOPE_DEVICE && i < slice->count; i++)
        take_from_launch(l, &slice->spans[i], &contexts[i]);
    if (l->wanted & ~(BIT(CONTEXT_RUN) | BIT(CONTEXT_LAUNCH))) {
        follow_ancestors(l, slice, contexts);
        return;
    }
    /* The default report needs no ancestors, which would cost the GPU trace 6%. */
    for (uint32_t i = 0; scope == SCOPE_HOST && i < slice->count; i++)
        if (is_launch(l, &slice->spans[i]))
            note_launch(l, &slice->spans[i], slice->first_number + i, 0, &contexts[i]);
}

void lineages_free(struct lineages *l) {
    regex_memo_free(&l->under);
    modules_free(&l->modules);
    frames_free(&l->frames);
    vec_free(&l->of_ancestors);
    launches_free(&l->launches);
    vec_free(&l->of_launches);
}
