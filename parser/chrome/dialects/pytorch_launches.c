#include "parser/chrome/dialects/pytorch_launches.h"

#include "base/id_map.h"
#include "base/word.h"

static bool is_runtime_call(const struct trace *trace, const struct site *site) {
    struct str category = trace_text(trace, site->category);
    return str_ends(category, "_runtime") || str_ends(category, "_driver") ||
           str_is(category, "Runtime");
}

/* A trace with launches was recorded with its GPU's activity on, so kernels should be there too.
 * NULL if nothing was launched. */
static const char *why_kernels_are_missing(const struct trace *trace) {
    bool has_launches = false, has_counted_ranges = false;
    vec_each (site, &trace->sites) {
        has_counted_ranges |= str_is(trace_text(trace, site->category), "cuda_profiler_range");
        if (is_runtime_call(trace, site))
            has_launches |= str_find(trace_text(trace, site->name), "Launch") != NULL;
    }
    if (has_counted_ranges)
        return "CUPTI's range profiler counted the kernels instead of timing them, and slowed "
               "their launches. Record without profiler_metrics for times.";
    if (has_launches)
        return "The trace has launches but no kernels, so the GPU's time is missing. If the file "
               "is whole, look for a warning from CUPTI in the program's log.";
    return NULL;
}

/* What matters about a span here. */
enum call_kind { IRRELEVANT, KERNEL, STEP, LAUNCH, CAPTURE_BEGINS, CAPTURE_ENDS };

static enum call_kind kind_of(const struct trace *trace, const struct site *site) {
    if (site->scope == SCOPE_DEVICE)
        return KERNEL;
    if (site->marks_run)
        return STEP;
    if (!is_runtime_call(trace, site))
        return IRRELEVANT;
    struct str name = trace_text(trace, site->name);
    if (str_find(name, "StreamBeginCapture"))
        return CAPTURE_BEGINS;
    if (str_find(name, "StreamEndCapture"))
        return CAPTURE_ENDS;
    return str_find(name, "Launch") && str_find(name, "Kernel") ? LAUNCH : IRRELEVANT;
}

struct launch_event {
    const struct span *span;
    uint32_t process;
    enum call_kind kind;
};

static inline bool precedes(const struct launch_event *a, const struct launch_event *b) {
    return a->process != b->process ? a->process < b->process : span_compare(a->span, b->span) < 0;
}

#define SORT_ITEM struct launch_event
#define SORT_PRECEDES precedes
#include "base/merge_sort.h"

/* A correlation id holds only within a job. */
static uint64_t id_of(const struct trace *trace, const struct span *span) {
    return (uint64_t)span_number(trace, span, NUMBER_CORRELATION) +
           span_site(trace, span)->job * GOLDEN_64;
}

enum { PAGE_WORDS = 8, PAGE_IDS = 64 * PAGE_WORDS };

/* Ids come close together, so a set of them has a bit for each, in pages. With an entry of the map
 * for each id, the GPU trace takes 8% longer. */
struct id_set {
    struct id_map pages; /* 1 + the index of its first word */
    VEC(uint64_t) words;
};

/* NULL if no id of its page is in the set. */
static uint64_t *word_of(const struct id_set *ids, uint64_t id) {
    uint32_t page = id_map_get(&ids->pages, id / PAGE_IDS);
    return page != 0 ? &ids->words.at[page - 1 + id % PAGE_IDS / 64] : NULL;
}

static void ids_add(struct id_set *ids, uint64_t id) {
    if (!word_of(ids, id)) {
        id_map_set(&ids->pages, id / PAGE_IDS, (uint32_t)ids->words.len + 1);
        vec_extend(&ids->words, ids->words.len + PAGE_WORDS);
    }
    *word_of(ids, id) |= BIT(id % 64);
}

static bool ids_have(const struct id_set *ids, uint64_t id) {
    const uint64_t *word = word_of(ids, id);
    return word && set_has(*word, id % 64);
}

/* The launches of one run, or of a whole trace that has no steps. */
struct run_launches {
    const struct span *step; /* may be NULL */
    size_t count, lost;
    uint64_t first_lost; /* its place */
};

static void end_run(struct trace *trace, struct run_launches *run) {
    if (2 * run->lost > run->count)
        trace_warn(trace, WARN_LOST_EVENTS, run->first_lost,
                   "%zu of the %zu launches of %s have no kernel, so the GPU's time is too low; "
                   "look for a warning of the profiler in the program's log",
                   run->lost, run->count,
                   run->step ? trace_text(trace, span_site(trace, run->step)->name).at
                             : "the trace");
    *run = (struct run_launches){0};
}

static void count_lost(struct trace *trace, const struct launch_event *events, size_t count,
                       const struct id_set *kernels, bool has_steps) {
    struct run_launches run = {0};
    size_t captures = 0; /* that are open; what is launched meanwhile only goes into a graph */
    for (const struct launch_event *event = events; event < events + count; event++) {
        if (event > events && event->process != event[-1].process) {
            end_run(trace, &run);
            captures = 0;
        }
        captures += event->kind == CAPTURE_BEGINS;
        captures -= event->kind == CAPTURE_ENDS && captures > 0;
        if (event->kind == STEP) {
            end_run(trace, &run);
            run.step = event->span;
        }
        bool is_in_run = run.step ? event->span->start < span_end(run.step) : !has_steps;
        if (event->kind != LAUNCH || captures > 0 || !is_in_run)
            continue;
        run.count++;
        if (!ids_have(kernels, id_of(trace, event->span)) && run.lost++ == 0)
            run.first_lost = event->span->place;
    }
    end_run(trace, &run);
}

static void warn_of_lost_kernels(struct trace *trace, const enum call_kind *kinds) {
    VEC(struct launch_event) events = {0};
    struct id_set kernels = {0};
    bool has_steps = false;
    vec_each (track, &trace->tracks)
        vec_each (span, &track->spans) {
            enum call_kind kind = kinds[span->site];
            bool needs_id = kind == KERNEL || kind == LAUNCH;
            if (kind == IRRELEVANT ||
                (needs_id && span_number(trace, span, NUMBER_CORRELATION) == NO_NUMBER))
                continue;
            has_steps |= kind == STEP;
            if (kind == KERNEL)
                ids_add(&kernels, id_of(trace, span));
            else
                vec_push(&events,
                         (struct launch_event){span, span_site(trace, span)->process, kind});
        }
    merge_sort(events.at, events.len);
    if (kernels.words.len > 0 && events.len > 0)
        count_lost(trace, events.at, events.len, &kernels, has_steps);
    vec_free(&events);
    id_map_free(&kernels.pages);
    vec_free(&kernels.words);
}

void pytorch_check_kernels(struct trace *trace) {
    enum call_kind *kinds = mem_alloc(trace->sites.len, sizeof *kinds);
    bool has_kernels = false;
    for (size_t i = 0; i < trace->sites.len; i++) {
        kinds[i] = kind_of(trace, &trace->sites.at[i]);
        has_kernels |= kinds[i] == KERNEL;
    }
    if (has_kernels)
        warn_of_lost_kernels(trace, kinds);
    else
        origin_note(trace->origins.at, FACT_NOTICE, NO_KERNELS_FACT,
                    str_of(why_kernels_are_missing(trace)));
    free(kinds);
}

static bool is_homeless(const struct trace *trace, const struct site *site) {
    return str_ends(trace_text(trace, site->thread), "/0") && is_runtime_call(trace, site);
}

static uint64_t op_id_of(const struct trace *trace, const struct span *span) {
    return (uint64_t)span_number(trace, span, NUMBER_EXTERNAL_ID) +
           span_site(trace, span)->process * GOLDEN_64;
}

static void move_to_thread_of(struct trace *trace, struct span *span, uint32_t op_site) {
    struct site moved = *span_site(trace, span);
    moved.thread = trace->sites.at[op_site].thread;
    moved.thread_name = trace->sites.at[op_site].thread_name;
    uint32_t identity[] = {span->site, moved.thread};
    struct site *fresh = trace_find_site(trace, SITES_OF_DIALECT, BYTES_OF(identity), &span->site);
    if (fresh)
        *fresh = moved;
}

void pytorch_rehome_calls(struct trace *trace) {
    bool has_any = false;
    vec_each (site, &trace->sites)
        has_any |= is_homeless(trace, site);
    if (!has_any)
        return;
    trace->needs_more = true;
    struct id_map ops = {0}; /* 1 + a site */
    vec_each (track, &trace->tracks)
        vec_each (span, &track->spans) {
            const struct site *site = span_site(trace, span);
            bool has_id = span_number(trace, span, NUMBER_EXTERNAL_ID) != NO_NUMBER;
            if (has_id && (site->launches || site->annotates))
                id_map_set(&ops, op_id_of(trace, span), span->site + 1);
        }
    vec_each (track, &trace->tracks)
        vec_each (span, &track->spans) {
            uint32_t op = is_homeless(trace, span_site(trace, span))
                              ? id_map_get(&ops, op_id_of(trace, span))
                              : 0;
            if (op != 0)
                move_to_thread_of(trace, span, op - 1);
        }
    id_map_free(&ops);
}
