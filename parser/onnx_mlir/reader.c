/* Turns the records of an onnx-mlir log into spans, one run at a time. */
#include "parser/reader.h"
#include "base/decimal.h"
#include "parser/onnx_mlir/facts.h"
#include "parser/onnx_mlir/notes.h"
#include "trace/match.h"
#include "trace/signature.h"

/* An ELAPSED beyond this (30 years) is the time of day, not the time since the run began. */
#define UNIX_TIME INT64_C(1000000000000000000)

/* SIG and MEM lines can come long before the PERF lines of their spans, so they wait in queues. */
struct waiting {
    int64_t value;
    size_t next; /* 1 + its index, or 0 */
};

struct queue {
    size_t first, last;
    size_t run; /* a queue of an earlier run is empty */
};

enum use { AS_SPAN, AS_PUSH, AS_POP, AS_FALSE_POP, USE_COUNT };

struct node {
    uint32_t sites[USE_COUNT]; /* 1 + the index, once it is made */
    struct queue signatures, growths;
    struct queue
        readings[2]; /* of the level before and after a call, by their index in the trace */
    uint32_t latest_signature;
    bool has_memory_before, is_known, is_terminator;
    int64_t kilobytes_before;
};

struct runtime_log {
    struct trace *trace;
    struct onnx_log log;
    struct interner node_ids;
    VEC(struct node) nodes;
    VEC(uint32_t) node_of_site;
    struct compile_notes notes;
    VEC(uint32_t) signature_of; /* by the string of a SIG line's details */
    struct buf scratch;

    span_list spans;
    bool saw_start, saw_before, saw_details;
    int64_t timeline_end, latest_elapsed;

    /* The run in hand. */
    size_t runs_ended;
    bool run_has_times;
    size_t first_span;         /* of its latest timeline */
    struct onnx_record before; /* the latest PERF line, if that was a `before`; else node 0 */
    bool has_markers;
    struct matcher matcher;
    VEC(struct waiting) waiting;
};

static uint32_t make_site(struct runtime_log *r, uint32_t node, enum use use) {
    static const enum role roles[USE_COUNT] = {ROLE_SPAN, ROLE_PUSH, ROLE_POP, ROLE_POP};
    struct site site = {.role = roles[use], .cancels_push = use == AS_FALSE_POP};
    struct str text = interned(&r->node_ids, node);
    site_name(r->trace, &site, onnx_op_of(text));
    site_set(r->trace, &site, KEY_NODE, onnx_name_of(text));
    site.tag = trace_string(r->trace, text);
    vec_push(&r->node_of_site, node);
    return trace_add_site(r->trace, &site);
}

static inline void emit(struct runtime_log *r, const struct onnx_record *record, enum use use,
                        int64_t start, int64_t duration) {
    uint32_t *site = &vec_slot(&r->nodes, record->node)->sites[use];
    if (*site == 0)
        *site = 1 + make_site(r, record->node, use);
    vec_push(&r->spans, (struct span){start, duration, record->line, *site - 1, 0});
    r->has_markers |= use != AS_SPAN;
}

/* A terminator has no `after`. */
static inline bool is_terminator(struct runtime_log *r, uint32_t id) {
    struct node *node = vec_slot(&r->nodes, id);
    if (!node->is_known) {
        struct str op = onnx_op_of(interned(&r->node_ids, id));
        node->is_terminator = str_is(op, "onnx.Yield") || str_is(op, "onnx.Return");
        node->is_known = true;
    }
    return node->is_terminator;
}

static inline void flush_before(struct runtime_log *r) {
    if (r->before.node != 0)
        emit(r, &r->before, AS_PUSH, r->before.elapsed, 0);
    r->before.node = 0;
}

/* The log has `before` lines after all, so the `after` lines so far were not spans. */
static void disown_spans(struct runtime_log *r) {
    vec_each (span, &r->spans)
        trace_warn(r->trace, WARN_ORPHAN_POP, span->place, "no push marker for '%.*s'",
                   STR_BRIEF(trace_text(r->trace, r->trace->sites.at[span->site].tag)));
    r->spans.len = r->first_span = 0;
    r->timeline_end = 0;
    r->saw_before = true;
}

static inline void take_perf(struct runtime_log *r, const struct onnx_record *record) {
    if (r->trace->run_places.len == 0)
        vec_push(&r->trace->run_places, record->line);
    r->run_has_times = true;
    if (!record->after) {
        flush_before(r);
        if (is_terminator(r, record->node))
            return;
        if (!r->saw_before)
            disown_spans(r);
        r->before = *record;
        return;
    }
    bool is_false = onnx_is_false_after(&r->log, record);
    if (r->before.node == record->node) { /* saves the matcher nearly every pair */
        if (!is_false)
            emit(r, &r->before, AS_SPAN, r->before.elapsed, record->delta);
        r->before.node = 0;
        return;
    }
    flush_before(r);
    if (r->saw_before)
        emit(r, record, is_false ? AS_FALSE_POP : AS_POP, record->elapsed, 0);
    else if (!is_false)
        emit(r, record, AS_SPAN, record->elapsed - record->delta, record->delta);
}

static void enqueue(struct runtime_log *r, struct queue *queue, int64_t value) {
    vec_push(&r->waiting, (struct waiting){value, 0});
    if (queue->first == 0 || queue->run != r->runs_ended)
        *queue = (struct queue){.first = r->waiting.len, .run = r->runs_ended};
    else
        r->waiting.at[queue->last - 1].next = r->waiting.len;
    queue->last = r->waiting.len;
    r->saw_details = true;
}

static bool dequeue(struct runtime_log *r, struct queue *queue, int64_t *value) {
    if (queue->first == 0 || queue->run != r->runs_ended)
        return false;
    *value = r->waiting.at[queue->first - 1].value;
    queue->first = r->waiting.at[queue->first - 1].next;
    return true;
}

/* It gets its time when the span of its call is known. */
static void take_level(struct runtime_log *r, struct node *node, const struct onnx_record *record) {
    allocation_list *all = &r->trace->allocations;
    struct allocation reading = {NO_NUMBER, record->line, .kind = LEVEL_WAS_READ};
    if (__builtin_mul_overflow(record->kilobytes, 1024, &reading.level))
        error_set(r->trace->err, "the size of memory is too large");
    enqueue(r, &node->readings[record->after], (int64_t)all->len);
    vec_push(all, reading);
}

static void time_levels(struct runtime_log *r, struct node *node, const struct span *span) {
    int64_t index;
    if (dequeue(r, &node->readings[false], &index))
        r->trace->allocations.at[index].time = span->start;
    if (dequeue(r, &node->readings[true], &index)) /* still inside the call, which so owns it */
        r->trace->allocations.at[index].time = MAX(span_end(span) - 1, span->start);
}

/* The readings keep their order, and one without a span follows the one before it at once. */
static void finish_levels(struct trace *trace) {
    if (trace->allocations.len == 0)
        return;
    uint32_t site = trace_add_site(
        trace, &(struct site){.role = ROLE_NONE, .device = trace_string(trace, str_of("cpu/0"))});
    int64_t latest = 0;
    vec_each (reading, &trace->allocations) {
        reading->time = latest = MAX(latest, reading->time);
        reading->site = site;
    }
}

static void take_memory(struct runtime_log *r, const struct onnx_record *record) {
    struct node *node = vec_slot(&r->nodes, record->node);
    if (record->has_memory && r->trace->request->allocations)
        take_level(r, node, record);
    int64_t growth = NO_NUMBER;
    if (record->after && record->has_memory && node->has_memory_before &&
        __builtin_mul_overflow(record->kilobytes - node->kilobytes_before, 1024, &growth))
        error_set(r->trace->err, "the size of memory is too large");
    if (record->after)
        enqueue(r, &node->growths, growth);
    node->has_memory_before = !record->after && record->has_memory;
    node->kilobytes_before = record->kilobytes;
}

/* From "sig, 1x6x1600xfloat, float". */
static uint32_t parse_signature(struct trace *trace, struct str types) {
    struct buf signature = {0}, dims = {0};
    for (str_split(&types, ','); types.at;) {
        struct str type = str_trim(str_split(&types, ','));
        dims.len = 0;
        for (struct str rest = type, dim;
             (dim = str_take_digits(&rest)).len > 0 && str_strip_prefix(&rest, "x"); type = rest) {
            buf_puts(&dims, dims.len > 0 ? "," : "");
            buf_add(&dims, dim);
        }
        signature_add(&signature, type, buf_str(&dims));
    }
    uint32_t id = signature.len > 0 ? trace_string(trace, buf_str(&signature)) : 0;
    vec_free(&signature);
    vec_free(&dims);
    return id;
}

static void take_signature(struct runtime_log *r, const struct onnx_record *record) {
    uint32_t details = trace_string(r->trace, record->details), id = record->node;
    uint32_t *signature = vec_slot(&r->signature_of, details);
    if (*signature == 0)
        *signature = parse_signature(r->trace, record->details);
    struct str text = interned(&r->node_ids, id), timed = onnx_as_timed(text, &r->scratch);
    if (timed.at != text.at)
        id = intern(&r->node_ids, timed);
    struct node *node = vec_slot(&r->nodes, id);
    node->latest_signature = *signature;
    enqueue(r, &node->signatures, *signature);
}

static uint32_t shaped_site(struct runtime_log *r, uint32_t plain, uint32_t signature) {
    uint32_t pair[] = {plain, signature}, index;
    struct site *site = trace_find_site(r->trace, SITES_OF_READER, BYTES_OF(pair), &index);
    if (site) {
        *site = r->trace->sites.at[plain];
        site->signature = signature;
        vec_push(&r->node_of_site, r->node_of_site.at[plain]);
    }
    return index;
}

static void attach_details(struct runtime_log *r, struct node *node, struct span *span) {
    int64_t signature = node->latest_signature, growth;
    dequeue(r, &node->signatures, &signature);
    if (signature != 0)
        span->site = shaped_site(r, span->site, (uint32_t)signature);
    if (dequeue(r, &node->growths, &growth) && growth != NO_NUMBER)
        span_set_number(r->trace, span, NUMBER_MEMORY, growth);
}

static void end_timeline(struct runtime_log *r) {
    flush_before(r);
    if (r->has_markers)
        match_stack(&r->matcher, &r->spans, r->first_span);
    int64_t shift = r->timeline_end;
    if (r->first_span < r->spans.len) {
        int64_t first = r->spans.at[r->first_span].start;
        shift -= first < 0 || first > UNIX_TIME ? MAX(first, -DECIMAL_LIMIT) : 0;
    }
    for (size_t i = r->first_span; i < r->spans.len; i++) {
        struct span *span = &r->spans.at[i];
        struct node *node = &r->nodes.at[r->node_of_site.at[span->site]];
        if (r->saw_details)
            attach_details(r, node, span);
        if (!span_shift(span, shift)) {
            error_set(r->trace->err, "the runs together last longer than can be counted");
            break;
        }
        if (r->trace->request->allocations)
            time_levels(r, node, span);
        r->timeline_end = MAX(r->timeline_end, span_end(span));
    }
    r->first_span = r->spans.len;
    r->has_markers = false;
    r->latest_elapsed = 0;
}

static void end_run(struct runtime_log *r) {
    end_timeline(r);
    if (!r->run_has_times && r->saw_start)
        vec_push(&r->trace->origins.at[0].untimed_runs, (uint32_t)r->trace->run_places.len);
    r->run_has_times = false;
    r->waiting.len = 0;
    r->runs_ended++;
}

/* The model was run again though no START says so, or another process went on with the log. */
static inline void follow_clock(struct runtime_log *r, const struct onnx_record *record) {
    if (record->delta < 0 && record->after) /* a false one, with no real time */
        return;
    if (record->elapsed < r->latest_elapsed) {
        if (!r->saw_start)
            end_run(r);
        else if (!record->after || r->before.node != record->node)
            end_timeline(r);
    }
    r->latest_elapsed = record->elapsed;
}

static void take_loss(struct runtime_log *r, const struct onnx_record *record) {
    flush_before(r);
    vec_push(&r->matcher.losses, (struct span){.place = record->line});
}

static void take(void *context, const struct onnx_record *record) {
    struct runtime_log *r = context;
    if (record->kind == ONNX_PERF)
        follow_clock(r, record);
    if (record->kind == ONNX_MEM || record->has_memory)
        take_memory(r, record);
    switch (record->kind) {
    case ONNX_PERF: take_perf(r, record); break;
    case ONNX_SIG: take_signature(r, record); break;
    case ONNX_LOST: take_loss(r, record); break;
    case ONNX_MEM: break;
    case ONNX_START:
        end_run(r);
        r->saw_start = true;
        vec_push(&r->trace->run_places, record->line);
        break;
    default: notes_add(&r->notes, interned(&r->node_ids, record->node), record);
    }
}

static void apply_notes(struct runtime_log *r, const struct compile_notes *notes) {
    for (size_t i = 0; notes && i < r->node_of_site.len; i++)
        notes_apply(notes, interned(&r->node_ids, r->node_of_site.at[i]), r->trace,
                    &r->trace->sites.at[i]);
}

static void runtime_log_free(struct runtime_log *r) {
    intern_free(&r->node_ids);
    vec_free(&r->nodes);
    vec_free(&r->node_of_site);
    notes_free(&r->notes);
    vec_free(&r->signature_of);
    vec_free(&r->scratch);
    vec_free(&r->log.info);
    vec_free(&r->matcher.losses);
    matcher_free(&r->matcher);
    vec_free(&r->waiting);
}

static void read_log(struct source *src, const struct read_options *options, struct trace *trace) {
    struct runtime_log r = {.trace = trace, .matcher = {.trace = trace, .file_order = true}};
    bit_set wanted = BIT(ONNX_START) | BIT(ONNX_LOST) | BIT(ONNX_PERF) | BIT(ONNX_MEM) |
                     NOTE_KINDS | (trace->request->keys & SHAPE_KEYS ? BIT(ONNX_SIG) : 0);
    r.log = (struct onnx_log){trace, wanted, take, &r, .nodes = &r.node_ids};
    if (onnx_log_read(src, &r.log))
        end_run(&r);
    if (trace->run_places.len == 0)
        error_set_kind(trace->err, ERROR_NO_DATA,
                       "it has no runs; a compile log is given with --compile-log");
    onnx_note_untimed_runs(trace->origins.at, trace->run_places.len);
    apply_notes(&r, options->compile_notes);
    apply_notes(&r, &r.notes);
    onnx_note_compile_info(trace->origins.at, buf_str(&r.log.info));
    finish_levels(trace);
    uint32_t track = trace_track(trace, 0, SCOPE_HOST, false);
    trace->tracks.at[track].spans = r.spans;
    runtime_log_free(&r);
}

const struct reader onnx_mlir_reader = {"onnx-mlir", "onnx-mlir runtime log",
                                        .find_sign = onnx_find_record, .read = read_log};
