#include "parser/onnx_mlir/log.h"

#include <inttypes.h>

#include "parser/line_watcher.h"

enum { MAX_REMEMBERED = 1 << 14 }; /* nodes, by each thread */

/* Records with line and node numbers of the batch's own. Their text is in the chunk or the arena.
 */
struct batch {
    VEC(struct onnx_record) records;
    uint64_t lines;
    bool ends_unfinished;
    struct arena arena;
    struct interner nodes;
    bool has_nameless; /* among `nodes` */
    uint32_t latest_node;
    VEC(uint32_t) next_nodes; /* the one that last followed each */
    VEC(uint32_t) resolved;   /* the log's number for each of `nodes`, or 0 */
};

struct record_feed {
    const struct source *src;
    struct onnx_log *log;
    struct batch batch;
    uint64_t lines;

    int info_depth; /* above 0 while the first compile info is being gathered */
    bool info_seen;
    struct buf info_prefix;
};

/* Lines come in the same order in every run, so the node that is next is nearly always known. */
static inline uint32_t find_node(struct batch *batch, struct str node) {
    uint32_t latest = batch->latest_node, *next = vec_slot(&batch->next_nodes, latest);
    if (str_equal(node, interned(&batch->nodes, latest))) /* an `after` repeats its `before` */
        return latest;
    if (!str_equal(node, interned(&batch->nodes, *next)))
        *next = intern_find(&batch->nodes, node);
    return batch->latest_node = *next;
}

static inline void parse_line(struct batch *batch, bit_set wanted, struct line *line) {
    struct str node;
    vec_reserve(&batch->records, 1);
    struct onnx_record *usual = &batch->records.at[batch->records.len];
    if (wanted & BIT(ONNX_PERF) && !batch->has_nameless &&
        onnx_glance_at_perf(line, usual, &node) && (usual->node = find_node(batch, node)) != 0) {
        batch->records.len++;
        return;
    }
    if (line->is_lost)
        vec_push(&batch->records, (struct onnx_record){ONNX_LOST, .line = line->number});
    while (line->text.len > 0) {
        vec_reserve(&batch->records, 1);
        struct onnx_record *record = &batch->records.at[batch->records.len];
        onnx_take_record(line, wanted, record, &node, &batch->arena);
        if (node.at) {
            record->node = intern(&batch->nodes, node);
            batch->has_nameless |= !onnx_name_of(node).at;
        }
        batch->records.len += record->kind != ONNX_UNWANTED;
    }
}

static struct line_splitter parse(struct batch *batch, bit_set wanted, struct window *w) {
    batch->records.len = 0;
    arena_free(&batch->arena);
    if (intern_count(&batch->nodes) > MAX_REMEMBERED) {
        intern_free(&batch->nodes);
        batch->resolved.len = batch->next_nodes.len = batch->latest_node = 0;
    }
    struct line_splitter splitter = lines_split(w, 0, &batch->arena);
    struct line line = {0};
    while (lines_next(&splitter, &line))
        parse_line(batch, wanted, &line);
    batch->lines = splitter.number;
    batch->ends_unfinished = line.unfinished;
    return splitter;
}

/* The JSON may be invalid, so a string is taken to end with its line at the latest. */
static void add_info_line(struct record_feed *r, struct str text) {
    bool in_string = false;
    for (size_t i = 0; i < text.len; i++) {
        in_string ^= text.at[i] == '"' && (i == 0 || text.at[i - 1] != '\\');
        if (!in_string)
            r->info_depth += (text.at[i] == '{') - (text.at[i] == '}');
    }
    buf_add(&r->log->info, text);
    if (r->log->info.len > MAX_STRING)
        r->info_depth = 0;
}

static void gather_info(struct record_feed *r, const struct onnx_record *record) {
    struct str text = record->details;
    if (record->kind == ONNX_OTHER) {
        buf_putc(&r->log->info, '\n');
        add_info_line(r, line_without_prefix(text, buf_str(&r->info_prefix)));
    } else if (record->kind == ONNX_INFO && !r->info_seen) {
        r->info_seen = true;
        const char *marker = onnx_find_record(text);
        buf_add(&r->info_prefix, str_range(text.at, marker));
        text = str_range(marker, str_end(text));
        str_split(&text, ',');
        add_info_line(r, str_trim(text));
    } else {
        r->info_depth = 0;
    }
}

static void warn_cut(struct record_feed *r, const struct batch *batch, uint64_t line) {
    struct trace *trace = r->log->trace;
    trace_warn(trace, WARN_BAD_EVENT, line, "skipped a record that is cut or damaged");
    if (batch->ends_unfinished && line == r->lines + batch->lines)
        trace_warn(trace, WARN_TRUNCATED, line, "the log ends inside this line");
}

static void take_damage_and_chatter(struct record_feed *r, const struct batch *batch,
                                    const struct onnx_record *record) {
    if (record->kind == ONNX_CUT)
        warn_cut(r, batch, record->line);
    else
        source_show_line(r->src, &(struct line){record->details, record->line,
                                                .is_lost = record->kind == ONNX_LOST});
}

static bool adopt(void *context, void *untyped_batch, struct error *err) {
    struct record_feed *r = context;
    struct onnx_log *log = r->log;
    struct batch *batch = untyped_batch;
    vec_extend(&batch->resolved, (size_t)intern_count(&batch->nodes) + 1);
    vec_each (record, &batch->records) {
        record->line += r->lines;
        if (r->info_depth > 0 || record->kind == ONNX_INFO)
            gather_info(r, record);
        if (set_has(BIT(ONNX_CUT) | BIT(ONNX_LOST) | BIT(ONNX_OTHER), record->kind))
            take_damage_and_chatter(r, batch, record);
        if (!set_has(log->wanted, record->kind))
            continue;
        uint32_t *resolved = &batch->resolved.at[record->node];
        if (*resolved == 0)
            *resolved = intern(log->nodes, interned(&batch->nodes, record->node));
        record->node = *resolved;
        log->take(log->context, record);
        if (failed(err))
            return error_locate(err, "line %" PRIu64, record->line);
    }
    r->lines += batch->lines;
    return true;
}

static bool feed(void *context, struct window *w, struct error *err) {
    struct record_feed *r = context;
    struct line_splitter splitter = parse(&r->batch, r->log->wanted, w);
    splitter.number += r->lines;
    return adopt(r, &r->batch, err) && lines_check_rest(&splitter, err);
}

static struct str parse_ahead(const void *context, void *batch, struct window w) {
    const char *first = memchr(w.at, '\n', (size_t)(w.end - w.at));
    if (!first)
        return STR_NULL;
    window_advance(&w, ++first);
    parse(batch, ((const struct record_feed *)context)->log->wanted, &w);
    return str_range(first, w.at);
}

static void release(void *untyped_batch) {
    struct batch *batch = untyped_batch;
    vec_free(&batch->records);
    arena_free(&batch->arena);
    intern_free(&batch->nodes);
    vec_free(&batch->next_nodes);
    vec_free(&batch->resolved);
}

bool onnx_log_read(struct source *src, struct onnx_log *log) {
    struct record_feed r = {.src = src, .log = log, .lines = src->lines_skipped};
    struct chunk_parser parser = {&r,    feed,   sizeof(struct batch), parse_ahead, NULL,
                                  adopt, release};
    log->trace->place_unit = PLACE_LINE;
    bool ok = chunks_parse(src, &parser, log->trace->err);
    release(&r.batch);
    vec_free(&r.info_prefix);
    return ok;
}

bool onnx_log_read_file(struct onnx_log *log, const char *path, struct read_tuning tuning,
                        struct warnings *warnings, struct error *err) {
    struct source src;
    if (!source_open(&src, path, tuning, err))
        return error_locate(err, "%s", path);
    struct trace trace;
    trace_init(&trace, path, NULL, err);
    struct line_watcher watcher = {&trace};
    line_watcher_attach(&watcher, &src);
    log->trace = &trace;
    bool ok = onnx_log_read(&src, log);
    log->trace = NULL;
    warnings_merge(warnings, &trace.warnings);
    warn_of_damage(warnings, path, &src);
    line_watcher_free(&watcher);
    trace_free(&trace);
    source_close(&src);
    return ok || error_locate(err, "%s", path);
}

bool onnx_is_false_after(struct onnx_log *log, const struct onnx_record *record) {
    if (record->delta >= 0)
        return false;
    trace_warn(log->trace, WARN_BAD_EVENT, record->line, "skipped '%.*s': its time is negative",
               STR_BRIEF(interned(log->nodes, record->node)));
    return true;
}
