#include "stats/timeline/callers.h"

#include "base/sorted.h"

/* An annotation, or an outermost span of autograd's, which is looking for one. */
struct party {
    const struct span *span;
    uint32_t process, thread, number;
    bool is_annotation;
};

typedef VEC(struct party) party_list;

void callers_number_spans(struct callers *callers, const struct trace *trace) {
    vec_each (track, &trace->tracks) {
        vec_push(&callers->first_numbers, callers->count);
        if (track->scope == SCOPE_HOST)
            callers->count += (uint32_t)track->spans.len;
    }
}

uint32_t callers_track_of(const struct callers *callers, uint32_t number) {
    assert(number < callers->count);
    size_t begun =
        sorted_count_up_to(callers->first_numbers.at, callers->first_numbers.len, number);
    return (uint32_t)begun - 1;
}

bool callers_cross_threads(const struct trace *trace) {
    bool has_annotations = false, has_autograd = false;
    vec_each (site, &trace->sites) {
        has_annotations |= site->annotates;
        has_autograd |= site->phase == PHASE_BACKWARD;
    }
    return has_annotations && has_autograd;
}

struct caller_search {
    const struct trace *trace;
    VEC(uint32_t) ancestors; /* by depth: 1 + the number of what calls the spans below that */
    party_list parties;
};

void callers_begin_search(struct callers *callers, const struct trace *trace) {
    callers->spans = mem_alloc(callers->count, sizeof *callers->spans);
    callers->search = mem_alloc(1, sizeof *callers->search);
    callers->search->trace = trace;
}

void callers_add(struct callers *callers, const struct slice *slice) {
    struct caller_search *search = callers->search;
    for (uint32_t i = 0; i < slice->count; i++) {
        const struct span *span = &slice->spans[i];
        uint32_t number = slice->first_number + i, depth = slice_depth(slice, i);
        uint32_t *own = vec_slot(&search->ancestors, depth);
        uint32_t parent = depth > 0 ? own[-1] : 0;
        *own = slice_is_merged(slice, i) ? parent : number + 1;
        callers->spans[number] = (struct called){parent, span->site};
        const struct site *site = span_site(search->trace, span);
        bool needs_caller = depth == 0 && site->phase == PHASE_BACKWARD;
        if (needs_caller || site->annotates)
            vec_push(&search->parties, (struct party){span, site->process, slice->track->thread,
                                                      *own - 1, .is_annotation = !needs_caller});
    }
}

static inline bool precedes(const struct party *a, const struct party *b) {
    return a->process != b->process ? a->process < b->process : span_compare(a->span, b->span) < 0;
}

#define SORT_ITEM struct party
#define SORT_PRECEDES precedes
#include "base/merge_sort.h"

/* `earlier` holds annotations that precede `callee`. Those that are over are taken out. */
static uint32_t find_annotation(party_list *earlier, const struct party *callee) {
    uint32_t caller = 0;
    size_t kept = 0;
    vec_each (annotation, earlier) {
        int64_t end = span_end(annotation->span);
        if (annotation->process != callee->process || end <= callee->span->start)
            continue;
        if (annotation->thread != callee->thread && end >= span_end(callee->span))
            caller = annotation->number + 1;
        earlier->at[kept++] = *annotation;
    }
    earlier->len = kept;
    return caller;
}

static void free_search(struct callers *callers) {
    vec_free(&callers->search->ancestors);
    vec_free(&callers->search->parties);
    free(callers->search);
    callers->search = NULL;
}

void callers_end_search(struct callers *callers) {
    /* A caller always precedes its callee in this order, so they form no circle. */
    party_list *parties = &callers->search->parties, annotations = {0};
    merge_sort(parties->at, parties->len);
    vec_each (party, parties) {
        if (party->is_annotation)
            vec_push(&annotations, *party);
        else
            callers->spans[party->number].caller = find_annotation(&annotations, party);
    }
    vec_free(&annotations);
    free_search(callers);
}

static void add_track(struct callers *callers, struct trace *trace, struct nesting *nesting,
                      const struct track *track, uint32_t first_number) {
    for (uint32_t done = 0; done < track->spans.len;) {
        struct slice slice = {track, track->spans.len - done, first_number + done,
                              track->spans.at + done};
        if (track_nests(track)) {
            slice.count = nest(nesting, trace, slice.spans, slice.count);
            slice.self = nesting->self.at;
            slice.depths = nesting->depth.at;
        }
        callers_add(callers, &slice);
        done += (uint32_t)slice.count;
    }
}

void callers_find(struct callers *callers, struct trace *trace) {
    callers_begin_search(callers, trace);
    struct nesting nesting = {0};
    for (size_t i = 0; i < trace->tracks.len; i++)
        if (trace->tracks.at[i].scope == SCOPE_HOST)
            add_track(callers, trace, &nesting, &trace->tracks.at[i], callers->first_numbers.at[i]);
    nesting_free(&nesting);
    warning_clear(&trace->warnings.of[WARN_OVERLAP]); /* the walk finds them again */
    callers_end_search(callers);
}

void callers_free(struct callers *callers) {
    if (callers->search)
        free_search(callers);
    vec_free(&callers->first_numbers);
    free(callers->spans);
}
