#include "stats/analyses/owners.h"

struct open_owner {
    int64_t end;
    uint32_t owner; /* of what happens in it */
    bool is_aten;
};

void owners_begin(struct owners *owners, const struct fold *fold) {
    thread_events_init(&owners->events, fold->trace);
    owners->of_events = mem_alloc(fold->trace->allocations.len, sizeof *owners->of_events);
    vec_each (site, &fold->trace->sites)
        owners->has_ops |= site->launches;
}

static void close_until(struct owners *o, int64_t time) {
    while (o->open.len > 0 && vec_last(&o->open).end <= time)
        o->open.len--;
}

static void settle_before(struct owners *o, int64_t time) {
    for (; o->waiting.from < o->waiting.to; o->waiting.from++) {
        int64_t own = thread_event_at(&o->events, o->waiting.from)->time;
        if (own >= time)
            break;
        close_until(o, own);
        if (o->open.len > 0)
            o->of_events[o->events.indices[o->waiting.from]] = vec_last(&o->open).owner;
    }
    close_until(o, time);
}

/* Neither the warm-up nor --from and --to choose among the owners. */
static uint32_t number_of(struct owners *o, const struct fold *fold, const struct slice *slice,
                          size_t index) {
    const struct context *context = &slice->contexts[index];
    bool is_selected = !fold->grouper.selection->is_under || context->of[CONTEXT_UNDER];
    uint32_t site = slice->spans[index].site;
    uint32_t owner[] = {is_selected ? grouper_find(&fold->grouper, site, context) : 0,
                        fold->trace->sites.at[site].op};
    return tuples_number(&o->distinct, owner, ARRAY_LEN(owner));
}

void owners_add_slice(struct owners *o, const struct fold *fold, const struct slice *slice) {
    if (slice->track->scope != SCOPE_HOST)
        return;
    if (o->track != slice->track) {
        settle_before(o, INT64_MAX);
        o->track = slice->track;
        o->waiting = thread_events_of(&o->events, slice->track->thread);
    }
    for (size_t i = 0; i < slice->count && o->waiting.from < o->waiting.to; i++) {
        const struct span *span = &slice->spans[i];
        const struct site *site = span_site(fold->trace, span);
        if (slice_is_merged(slice, i) || (o->has_ops && !site->launches && !site->annotates))
            continue;
        settle_before(o, span->start);
        bool is_inside_aten = o->open.len > 0 && vec_last(&o->open).is_aten;
        uint32_t owner = is_inside_aten ? vec_last(&o->open).owner : number_of(o, fold, slice, i);
        vec_push(&o->open,
                 (struct open_owner){span_end(span), owner,
                                     str_starts(trace_text(fold->trace, site->name), "aten::")});
    }
}

void owners_finish(struct owners *owners) {
    settle_before(owners, INT64_MAX);
    thread_events_free(&owners->events);
}

void owners_free(struct owners *owners) {
    free(owners->of_events);
    tuples_free(&owners->distinct);
    vec_free(&owners->open);
    *owners = (struct owners){0};
}

struct owner owners_at(const struct owners *owners, size_t index) {
    if (owners->of_events[index] == 0)
        return (struct owner){0};
    const uint32_t *owner = tuples_at(&owners->distinct, owners->of_events[index]);
    return (struct owner){owner[0], owner[1]};
}
