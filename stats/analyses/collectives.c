#include "stats/analyses/collectives.h"

#include "base/id_map.h"
#include "stats/fold.h"
#include "trace/signature.h"

enum part { NO_PART, KERNEL, ANNOTATION, GLOO_WORK, GLOO_CALL };

/* What a site's spans have to do with collectives. */
struct site_part {
    enum part part;
    enum collective_kind kind;
    int64_t elements, bytes;
};

/* A `gloo:` span, or the `c10d::` call that issued one. */
struct gloo_event {
    struct collective collective;
    uint32_t rank;
    bool is_call, is_selected;
};

struct collector {
    rank_list ranks;

    struct site_part *parts; /* by site */
    id_list record_of_rank;  /* by its string: 1 + an index into `ranks`, or 0 */
    struct id_map
        annotations; /* by the number of a launch: 1 + the site of the `nccl:` span around it */
    const struct span *annotation; /* the latest on `track` */
    const struct track *track;
    VEC(struct gloo_event) gloo;
};

static bool is_collective_kernel(struct str name) {
    return str_find(name, "nccl") || str_find(name, "rccl") || str_find(name, "msccl");
}

static enum part part_of(const struct site *site, struct str name) {
    if (site->scope == SCOPE_DEVICE)
        return is_collective_kernel(name) ? KERNEL : NO_PART;
    if (site->scope != SCOPE_HOST)
        return NO_PART;
    if (str_starts(name, "c10d::"))
        return GLOO_CALL;
    return str_starts(name, GLOO_PREFIX) ? GLOO_WORK
           : str_starts(name, "nccl:")   ? ANNOTATION
                                         : NO_PART;
}

static struct site_part study(const struct trace *trace, const struct site *site) {
    struct str name = trace_text(trace, site->name), signature = trace_text(trace, site->signature);
    struct site_part p = {part_of(site, name), .elements = -1, .bytes = -1};
    if (p.part == NO_PART)
        return p;
    p.kind = collective_kind_of(name);
    bool has_outputs_first =
        p.part == GLOO_CALL && p.kind != ALL_REDUCE && p.kind != BROADCAST && p.kind != REDUCE;
    if (p.kind == BARRIER || !signature.at)
        return p;
    p.elements = signature_elements(signature, has_outputs_first ? 1 : 0);
    struct str type = signature;
    int64_t size = signature_type_size(str_split(&type, '['));
    if (p.elements < 0 || size == 0 || __builtin_mul_overflow(p.elements, size, &p.bytes))
        p.bytes = -1;
    return p;
}

static uint32_t stated_count(const struct origin *origin, const char *fact) {
    int64_t count;
    return decimal_count(str_of(origin_fact(origin, fact)), &count)
               ? (uint32_t)MIN(count, UINT32_MAX)
               : 0;
}

static void add_record(struct collector *c, const struct fold *fold, uint32_t site) {
    uint32_t string = fold->trace->sites.at[site].rank,
             *number = vec_slot(&c->record_of_rank, string);
    struct str text = trace_text(fold->trace, string);
    struct rank_record record = {.origin = runs_recording(&fold->walk->runs, site)};
    if (*number != 0 || !decimal_count(text, &record.rank) ||
        !conditions_allow(&fold->query->filters, KEY_RANK, text, fold->trace->err))
        return;
    record.world_size = stated_count(fold->tally->origins.at, WORLD_SIZE_FACT);
    record.group_count = stated_count(fold->tally->origins.at, GROUP_COUNT_FACT);
    vec_push(&c->ranks, record);
    *number = (uint32_t)c->ranks.len;
}

static void begin(void *state, const struct fold *fold) {
    struct collector *c = state;
    const struct trace *trace = fold->trace;
    if (!fold->walk)
        return;
    c->parts = mem_alloc(trace->sites.len, sizeof *c->parts);
    for (uint32_t i = 0; i < trace->sites.len; i++) {
        c->parts[i] = study(trace, &trace->sites.at[i]);
        if (trace->sites.at[i].scope == SCOPE_HOST && site_has_spans(&trace->sites.at[i]))
            add_record(c, fold, i);
    }
    if (c->ranks.len > 0)
        vec_append(&c->ranks.at->collectives, trace->collectives.at, trace->collectives.len);
}

static void keep(struct collector *c, uint32_t rank, struct collective collective) {
    uint32_t number = *vec_slot(&c->record_of_rank, rank);
    if (number != 0 && collective.kind != POINT_TO_POINT)
        vec_push(&c->ranks.at[number - 1].collectives, collective);
}

static struct collective collective_of(const struct collector *c, const struct fold *fold,
                                       const struct slice *slice, size_t index) {
    const struct span *span = &slice->spans[index];
    const struct site_part *part = &c->parts[span->site];
    uint32_t step = key_value(fold->grouper.keys, KEY_STEP, span_site(fold->trace, span),
                              &slice->contexts[index]);
    return (struct collective){span->start,    span->start, span_end(span), -1,
                               part->elements, part->bytes, .step = step,   .kind = part->kind};
}

static void take_kernel(struct collector *c, const struct fold *fold, const struct slice *slice,
                        size_t index) {
    const struct trace *trace = fold->trace;
    const struct span *span = &slice->spans[index];
    const struct site *site = span_site(trace, span);
    struct collective own = collective_of(c, fold, slice, index);
    uint32_t launch = slice->contexts[index].of[CONTEXT_LAUNCH], rank = site->rank;
    if (is_a_launch(launch)) {
        const struct span *call = walk_host_span(fold->walk, launch - 1);
        own.issued = call->start;
        rank = span_site(trace, call)->rank;
    }
    uint32_t annotation = is_a_launch(launch) ? id_map_get(&c->annotations, launch - 1) : 0;
    if (annotation != 0) {
        const struct site_part *around = &c->parts[annotation - 1];
        own.kind = around->kind != UNKNOWN_COLLECTIVE ? around->kind : own.kind;
        own.elements = around->elements;
        own.bytes = around->bytes;
    }
    enum collective_kind stated =
        collective_kind_of(trace_text(trace, site_key(trace, site, KEY_COLLECTIVE)));
    own.kind = stated != UNKNOWN_COLLECTIVE ? stated : own.kind;
    int64_t elements = span_number(trace, span, NUMBER_ELEMENTS_IN);
    if (elements >= 0) {
        own.elements = elements;
        if (site->element_size == 0 ||
            __builtin_mul_overflow(elements, site->element_size, &own.bytes))
            own.bytes = -1;
    }
    own.sequence = MAX(span_number(trace, span, NUMBER_COLLECTIVE), -1);
    own.group_size = (uint32_t)MIN(MAX(span_number(trace, span, NUMBER_GROUP_SIZE), 0), UINT32_MAX);
    own.group = site_key(trace, site, KEY_PROCESS_GROUP);
    keep(c, rank, own);
}

static void add_slice(void *state, const struct fold *fold, const struct slice *slice,
                      const uint32_t *groups) {
    struct collector *c = state;
    if (c->track != slice->track)
        c->annotation = NULL;
    c->track = slice->track;
    for (size_t i = 0; i < slice->count; i++) {
        const struct span *span = &slice->spans[i];
        enum part part = c->parts[span->site].part;
        if (part == ANNOTATION)
            c->annotation = span;
        else if (part == KERNEL && groups[i] != 0)
            take_kernel(c, fold, slice, i);
        else if ((part == GLOO_WORK || part == GLOO_CALL) && !slice_is_merged(slice, i))
            vec_push(&c->gloo, (struct gloo_event){collective_of(c, fold, slice, i),
                                                   span_site(fold->trace, span)->rank,
                                                   part == GLOO_CALL, groups[i] != 0});
        else if (c->annotation && span->start < span_end(c->annotation))
            id_map_set(&c->annotations, slice->first_number + i, c->annotation->site + 1);
    }
}

static int in_order_of_start(const void *left, const void *right) {
    const struct gloo_event *a = left, *b = right;
    if (a->rank != b->rank)
        return ORDER(a->rank, b->rank);
    return a->collective.start != b->collective.start
               ? ORDER(a->collective.start, b->collective.start)
               : ORDER(b->is_call, a->is_call);
}

static bool may_have_issued(const struct gloo_event *call, const struct gloo_event *work) {
    int64_t asked = call->collective.elements, done = work->collective.elements;
    return call->is_call && call->rank == work->rank &&
           call->collective.kind == work->collective.kind &&
           (asked == done || asked < 0 || done < 0);
}

/* Gloo's workers overlap, so only the calls tell the order. Each has the earliest that is free. */
static void pair_gloo_events(struct collector *c) {
    enum { MOST_CALLS_AHEAD = 4096 }; /* past that, the earliest had no work in this file */
    vec_sort(&c->gloo, in_order_of_start);
    VEC(const struct gloo_event *) waiting = {0};
    vec_each (event, &c->gloo) {
        size_t taken = 0;
        while (!event->is_call && taken < waiting.len && !may_have_issued(waiting.at[taken], event))
            taken++;
        if (event->is_call) {
            vec_push(&waiting, event);
            taken = waiting.len > MOST_CALLS_AHEAD ? 0 : waiting.len;
        } else {
            const struct gloo_event *call = taken < waiting.len ? waiting.at[taken] : event;
            event->collective.issued = call->collective.start;
            event->collective.step = call->collective.step;
            if (call->is_selected)
                keep(c, event->rank, event->collective);
        }
        if (taken < waiting.len)
            memmove(&waiting.at[taken], &waiting.at[taken + 1],
                    (--waiting.len - taken) * sizeof *waiting.at);
    }
    vec_free(&waiting);
}

static int in_order_of_issue(const void *left, const void *right) {
    const struct collective *a = left, *b = right;
    return a->issued != b->issued ? ORDER(a->issued, b->issued) : ORDER(a->start, b->start);
}

static void end(void *state, MAYBE_UNUSED const struct fold *fold) {
    struct collector *c = state;
    bool has_gloo = false;
    vec_each (event, &c->gloo)
        has_gloo |= !event->is_call;
    if (has_gloo)
        pair_gloo_events(c);
    vec_each (record, &c->ranks) {
        collective_list *list = &record->collectives;
        vec_sort(list, in_order_of_issue);
        if (list->len > 0) /* a thousand ranks keep theirs */
            list->at = mem_resize(list->at, list->cap = list->len, sizeof *list->at);
    }
    free(c->parts);
    vec_free(&c->record_of_rank);
    id_map_free(&c->annotations);
    vec_free(&c->gloo);
}

static void merge(void *state, void *later, const struct merging *merging) {
    rank_list *ranks = state, *more = later;
    vec_each (record, more) {
        record->origin += merging->first_origin;
        vec_each (collective, &record->collectives) {
            collective->group = merging_string(merging, collective->group);
            collective->step = merging_string(merging, collective->step);
        }
        vec_push(ranks, *record);
    }
    more->len = 0;
}

static void release(void *state) {
    rank_list *ranks = state;
    vec_each (record, ranks)
        vec_free(&record->collectives);
    vec_free(ranks);
}

const struct analysis collectives_analysis = {
    .site_keys = BIT(KEY_SIGNATURE),
    .context = BIT(CONTEXT_RUN) | BIT(CONTEXT_LAUNCH),
    .numbers = BIT(NUMBER_COLLECTIVE) | BIT(NUMBER_GROUP_SIZE) | BIT(NUMBER_ELEMENTS_IN),
    .state_size = sizeof(struct collector),
    .begin = begin,
    .slice = add_slice,
    .end = end,
    .merge = merge,
    .release = release,
};

void collectives_add(struct query *query) {
    struct selection *selection = query_select(query, 0);
    selection->scopes = BIT(SCOPE_HOST) | BIT(SCOPE_DEVICE);
    selection->is_under = false;
    selection->filters.len = 0;
    vec_each (filter, &query->filters)
        if (set_has(RUN_KEYS, filter->key))
            vec_push(&selection->filters, *filter);
    query_add(query, query->selections.len - 1, &collectives_analysis, NULL);
}
