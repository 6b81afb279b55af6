#include "stats/timeline/callers.h"

#include "base/sorted.h"
#include "stats/timeline/slice.h"

/* One end of a call across threads: an annotation, or an outermost span of autograd's. */
struct call_end {
    const struct span *span;
    uint32_t process, thread, number;
    bool is_annotation;
};
typedef VEC(struct call_end) call_end_list;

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

struct search {
    const struct trace *trace;
    struct called *spans;
    struct nesting nesting;
    id_list ancestors; /* by depth: 1 + the number of what calls the spans below that */
    call_end_list ends;
};

static void add_slice(struct search *search, const struct slice *slice) {
    for (uint32_t i = 0; i < slice->count; i++) {
        const struct span *span = &slice->spans[i];
        uint32_t number = slice->first_number + i, depth = slice_depth(slice, i);
        uint32_t *own = vec_slot(&search->ancestors, depth);
        uint32_t parent = depth > 0 ? own[-1] : 0;
        *own = slice_is_merged(slice, i) ? parent : number + 1;
        search->spans[number] = (struct called){parent, span->site};

        const struct site *site = span_site(search->trace, span);
        bool needs_caller = depth == 0 && site->phase == PHASE_BACKWARD;
        if (needs_caller || site->annotates)
            vec_push(&search->ends, (struct call_end){span, site->process, slice->track->thread,
                                                      *own - 1, .is_annotation = !needs_caller});
    }
}

static void add_track(struct search *search, const struct track *track, uint32_t first_number) {
    for (uint32_t done = 0; done < track->spans.len;) {
        struct slice slice = {track, track->spans.len - done, first_number + done,
                              track->spans.at + done};
        if (track_nests(track)) {
            slice.count = nest(&search->nesting, search->trace, slice.spans, slice.count, NULL);
            slice.self = search->nesting.self.at;
            slice.depths = search->nesting.depth.at;
        }
        add_slice(search, &slice);
        done += (uint32_t)slice.count;
    }
}

static inline bool precedes(const struct call_end *a, const struct call_end *b) {
    return a->process != b->process ? a->process < b->process : span_compare(a->span, b->span) < 0;
}

#define SORT_ITEM struct call_end
#define SORT_PRECEDES precedes
#include "base/merge_sort.h"

/* `earlier` holds annotations that precede `callee`. Those that are over are taken out. */
static uint32_t find_annotation(call_end_list *earlier, const struct call_end *callee) {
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

static void link_threads(struct search *search) {
    /* A caller always precedes its callee in this order, so they form no circle. */
    merge_sort(search->ends.at, search->ends.len);
    call_end_list annotations = {0};
    vec_each (end, &search->ends) {
        if (end->is_annotation)
            vec_push(&annotations, *end);
        else
            search->spans[end->number].caller = find_annotation(&annotations, end);
    }
    vec_free(&annotations);
}

void callers_find(struct callers *callers, const struct trace *trace) {
    callers->spans = mem_alloc(callers->count, sizeof *callers->spans);
    struct search search = {trace, callers->spans};
    for (size_t i = 0; i < trace->tracks.len; i++)
        if (trace->tracks.at[i].scope == SCOPE_HOST)
            add_track(&search, &trace->tracks.at[i], callers->first_numbers.at[i]);
    link_threads(&search);
    nesting_free(&search.nesting);
    vec_free(&search.ancestors);
    vec_free(&search.ends);
}

void callers_free(struct callers *callers) {
    vec_free(&callers->first_numbers);
    free(callers->spans);
}
