#include "stats/timeline/modules.h"

struct forward_op {
    int64_t sequence, start;
    uint32_t process, module;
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

static int by_sequence_and_start(const void *left, const void *right) {
    const struct forward_op *a = left, *b = right;
    int order = by_sequence(a, b);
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
                 (struct forward_op){sequence, span->start, span_site(trace, span)->process,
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
        if (op == &vec_last(&modules->forward_ops) || by_sequence(op, op + 1) != 0)
            modules->forward_ops.at[kept++] = *op;
    modules->forward_ops.len = kept;
}

bool modules_find_classes(struct modules *modules, const struct trace *trace) {
    uint32_t *classes = mem_alloc(trace->sites.len, sizeof *classes);
    for (size_t i = 0; i < trace->sites.len; i++)
        classes[i] = class_of_frame(trace, &trace->sites.at[i]);
    bool has_frames = cover_with_frames(&modules->classes, trace, classes);
    free(classes);
    if (has_frames)
        find_forward_ops(modules, trace);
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
    if (modules->forward_ops.len == 0)
        return 0;
    struct forward_op wanted = {span_number(trace, backward, NUMBER_SEQUENCE),
                                .process = span_site(trace, backward)->process};
    const struct forward_op *found = bsearch(&wanted, modules->forward_ops.at,
                                             modules->forward_ops.len, sizeof wanted, by_sequence);
    return found ? found->module : 0;
}

void modules_free(struct modules *modules) {
    covers_free(&modules->classes);
    covers_free(&modules->matching);
    vec_free(&modules->forward_ops);
}
