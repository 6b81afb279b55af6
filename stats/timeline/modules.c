#include "stats/timeline/modules.h"

struct forward_op {
    int64_t sequence, start;
    uint32_t process, thread, module;
};

/* Sequence numbers count for each thread, and a backward op names the thread of its forward op by a
 * number of the profiler's own. This is how often a thread has the ops that go by such a number. */
struct forward_thread {
    int64_t number;
    uint32_t process, thread;
    uint32_t votes;
    int64_t first_start;
};

/* 0 for a site that is no module's frame. */
static uint32_t class_of_frame(const struct trace *trace, const struct site *site) {
    return site->scope == SCOPE_PYTHON ? site_key(trace, site, KEY_MODULE) : 0;
}

/* `values` has one for each site, and 0 for those whose spans are left out. */
static bool cover_with_frames(struct covers *covers, const struct trace *trace,
                              const uint32_t *values) {
    cover_list frames = {0};
    vec_each (track, &trace->tracks) {
        if (track->scope != SCOPE_PYTHON)
            continue;
        vec_each (span, &track->spans)
            if (values[span->site] != 0)
                vec_push(&frames, (struct cover){track->thread, values[span->site], *span});
    }
    bool has_frames = frames.len > 0;
    covers_add_by_thread(covers, &frames);
    vec_free(&frames);
    return has_frames;
}

static int by_sequence(const void *left, const void *right) {
    const struct forward_op *a = left, *b = right;
    return a->process != b->process ? ORDER(a->process, b->process)
                                    : ORDER(a->sequence, b->sequence);
}

static int by_sequence_and_thread(const void *left, const void *right) {
    const struct forward_op *a = left, *b = right;
    int order = by_sequence(a, b);
    return order != 0 ? order : ORDER(a->thread, b->thread);
}

static int by_sequence_and_start(const void *left, const void *right) {
    const struct forward_op *a = left, *b = right;
    int order = by_sequence_and_thread(a, b);
    if (order == 0)
        order = ORDER(a->start, b->start);
    return order != 0 ? order : ORDER(a->module, b->module);
}

static void note_forward_op(struct modules *modules, const struct trace *trace, uint32_t thread,
                            const struct span *span) {
    int64_t sequence = span_number(trace, span, NUMBER_SEQUENCE);
    int64_t forward_thread = span_number(trace, span, NUMBER_FORWARD_THREAD);
    bool is_forward = forward_thread == NO_NUMBER || forward_thread == 0;
    if (sequence != NO_NUMBER && is_forward)
        vec_push(&modules->forward_ops,
                 (struct forward_op){sequence, span->start, span_site(trace, span)->process, thread,
                                     covers_at(&modules->classes, thread, span->start)});
}

/* Ops share a number until one of them makes a node of the graph, so the last is the one. */
static void find_forward_ops(struct modules *modules, const struct trace *trace) {
    vec_each (track, &trace->tracks)
        for (size_t i = 0; track->scope == SCOPE_HOST && i < track->spans.len; i++)
            note_forward_op(modules, trace, track->thread, &track->spans.at[i]);
    vec_sort(&modules->forward_ops, by_sequence_and_start);
    size_t kept = 0;
    vec_each (op, &modules->forward_ops)
        if (op == &vec_last(&modules->forward_ops) || by_sequence_and_thread(op, op + 1) != 0)
            modules->forward_ops.at[kept++] = *op;
    modules->forward_ops.len = kept;
}

static void vote(struct modules *modules, struct tuples *index, const struct trace *trace,
                 const struct span *backward) {
    int64_t number = span_number(trace, backward, NUMBER_FORWARD_THREAD);
    struct forward_op wanted = {span_number(trace, backward, NUMBER_SEQUENCE),
                                .process = span_site(trace, backward)->process};
    const struct forward_op *first = modules->forward_ops.at,
                            *end = first + modules->forward_ops.len;
    const struct forward_op *op =
        bsearch(&wanted, first, modules->forward_ops.len, sizeof wanted, by_sequence);
    while (op && op > first && by_sequence(op - 1, op) == 0)
        op--;
    for (; op && op < end && by_sequence(op, &wanted) == 0; op++) {
        uint32_t identity[] = {op->process, (uint32_t)number, op->thread};
        uint32_t known = tuples_number(index, identity, ARRAY_LEN(identity));
        if (known > modules->forward_threads.len)
            vec_push(&modules->forward_threads,
                     (struct forward_thread){number, op->process, op->thread, 0, op->start});
        struct forward_thread *candidate = &modules->forward_threads.at[known - 1];
        candidate->votes += op->start <= backward->start;
        candidate->first_start = MIN(candidate->first_start, op->start);
    }
}

static int by_number(const void *left, const void *right) {
    const struct forward_thread *a = left, *b = right;
    return a->process != b->process ? ORDER(a->process, b->process) : ORDER(a->number, b->number);
}

static int by_number_and_votes(const void *left, const void *right) {
    const struct forward_thread *a = left, *b = right;
    int order = by_number(a, b);
    if (order == 0)
        order = ORDER(b->votes, a->votes);
    return order != 0 ? order : ORDER(a->first_start, b->first_start);
}

/* Leaves one thread for each number. The profiler numbers threads as it meets them, so the lowest
 * number chooses first. */
static void find_forward_threads(struct modules *modules, const struct trace *trace) {
    struct tuples index = {0};
    vec_each (track, &trace->tracks)
        vec_each (span, &track->spans)
            if (span_site(trace, span)->phase == PHASE_BACKWARD)
                vote(modules, &index, trace, span);
    tuples_free(&index);
    vec_sort(&modules->forward_threads, by_number_and_votes);
    VEC(bool) is_taken = {0}; /* by thread */
    struct forward_thread *all = modules->forward_threads.at;
    size_t kept = 0;
    for (size_t i = 0; i < modules->forward_threads.len; i++) {
        bool is_settled = kept > 0 && by_number(&all[kept - 1], &all[i]) == 0;
        if (is_settled || *vec_slot(&is_taken, all[i].thread))
            continue;
        is_taken.at[all[i].thread] = true;
        all[kept++] = all[i];
    }
    modules->forward_threads.len = kept;
    vec_free(&is_taken);
}

bool modules_find_classes(struct modules *modules, const struct trace *trace) {
    uint32_t *classes = mem_alloc(trace->sites.len, sizeof *classes);
    for (size_t i = 0; i < trace->sites.len; i++)
        classes[i] = class_of_frame(trace, &trace->sites.at[i]);
    bool has_frames = cover_with_frames(&modules->classes, trace, classes);
    free(classes);
    if (has_frames)
        find_forward_ops(modules, trace);
    if (modules->forward_ops.len > 0)
        find_forward_threads(modules, trace);
    return has_frames;
}

bool modules_find_matching(struct modules *modules, const struct trace *trace,
                           struct regex_memo *under) {
    uint32_t *matches = mem_alloc(trace->sites.len, sizeof *matches);
    for (size_t i = 0; i < trace->sites.len; i++)
        if (class_of_frame(trace, &trace->sites.at[i]) != 0)
            matches[i] = regex_memo_find(under, &trace->strings, trace->sites.at[i].op, trace->err);
    bool has_frames = cover_with_frames(&modules->matching, trace, matches);
    free(matches);
    return has_frames;
}

uint32_t modules_of_forward_op(const struct modules *modules, const struct trace *trace,
                               const struct span *backward) {
    if (modules->forward_threads.len == 0)
        return 0;
    struct forward_thread named = {span_number(trace, backward, NUMBER_FORWARD_THREAD),
                                   span_site(trace, backward)->process};
    const struct forward_thread *thread = bsearch(
        &named, modules->forward_threads.at, modules->forward_threads.len, sizeof named, by_number);
    if (!thread)
        return 0;
    struct forward_op wanted = {span_number(trace, backward, NUMBER_SEQUENCE), 0, named.process,
                                thread->thread};
    const struct forward_op *found =
        bsearch(&wanted, modules->forward_ops.at, modules->forward_ops.len, sizeof wanted,
                by_sequence_and_thread);
    return found ? found->module : 0;
}

void modules_free(struct modules *modules) {
    covers_free(&modules->classes);
    covers_free(&modules->matching);
    vec_free(&modules->forward_ops);
    vec_free(&modules->forward_threads);
}
