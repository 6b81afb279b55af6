#include "parser/read.h"

#include "parser/io/stray.h"
#include "parser/line_watcher.h"
#include "parser/logs/user_log.h"
#include "parser/near_miss.h"
#include "parser/registry.h"
#include "trace/prepare.h"

/* While searching a long log for a sign, this much is looked at twice: a sign may lie across the
 * border, and the lines just above one may belong to its table. */
enum { SEARCH_OVERLAP = 4 << 10 };

static const struct reader *reader_by_sign(struct str text) {
    const struct reader *best = NULL;
    const char *best_sign = NULL;
    for (size_t i = 0; reader_at(i); i++) {
        const char *sign = reader_find_sign(reader_at(i), text);
        if (sign && (!best || sign < best_sign)) {
            best = reader_at(i);
            best_sign = sign;
        }
    }
    return best;
}

static const struct reader *reader_by_probe(struct str head, enum likeness likeness) {
    for (size_t i = 0; reader_at(i); i++)
        if (reader_at(i)->probe && reader_at(i)->probe(head) == likeness)
            return reader_at(i);
    return NULL;
}

/* Passes over a program's other output until a sign comes into view. */
static const struct reader *search_log(struct source *src, const struct line_watcher *watcher) {
    bool saw_zeros = false;
    for (struct str text; (text = source_peek(src, HEAD_SIZE)).len == HEAD_SIZE;) {
        struct str passed = {text.at, HEAD_SIZE - SEARCH_OVERLAP};
        str_split_last(&passed, '\n');
        size_t count = passed.len > HEAD_SIZE / 2 ? passed.len + 1 : HEAD_SIZE / 2;
        const char *zeros =
            saw_zeros ? NULL : find_lost_block((struct str){text.at, count + LOST_BLOCK - 1});
        size_t before_zeros = zeros ? (size_t)(zeros - text.at) : count;
        source_skip(src, before_zeros);
        if (zeros)
            line_watcher_warn_of_zeros(watcher, src->lines_skipped + 1);
        saw_zeros |= zeros != NULL;
        source_skip(src, count - before_zeros);
        const struct reader *reader = reader_by_sign(source_peek(src, HEAD_SIZE));
        if (reader)
            return reader;
    }
    return NULL;
}

/* A lost block makes a text look like binary data. */
static const char *near_miss_without_zeros(struct str head) {
    if (head.len == LOST_BLOCK && find_lost_block(head))
        return "the file holds nothing but zeros, as a crash may leave it";
    struct buf rest = {0};
    for (const char *zeros; (zeros = find_lost_block(head));) {
        buf_add(&rest, str_range(head.at, zeros));
        buf_putc(&rest, '?');
        head = str_range(zeros, str_end(head));
        while (head.len > 0 && head.at[0] == '\0')
            head = str_drop(head, 1);
    }
    buf_add(&rest, head);
    const char *why = near_miss(buf_str(&rest));
    vec_free(&rest);
    return why;
}

/* Returns NULL. A file that could not be read or decoded is not to blame for its looks. */
static const struct reader *refuse(const struct source *src, const char *why, struct error *err) {
    if (source_check(src, err))
        error_set_kind(err, ERROR_UNRECOGNISED, "%s",
                       src->trouble.damage ? src->trouble.damage : why);
    return NULL;
}

/* Zeros may fill the whole head. Enough are left for the reader to notice the loss. */
static struct str peek_past_zeros(struct source *src) {
    for (;;) {
        struct str head = source_peek(src, HEAD_SIZE);
        size_t zeros = 0;
        while (zeros < head.len && head.at[zeros] == '\0')
            zeros++;
        if (zeros <= LOST_BLOCK)
            return head;
        source_skip(src, zeros - LOST_BLOCK);
    }
}

static bool is_called_folded(const char *path) {
    return str_ends(str_of(path), ".folded") || str_ends(str_of(path), ".collapsed");
}

static const struct reader *detect(struct source *src, struct line_watcher *watcher,
                                   struct error *err) {
    struct str head = peek_past_zeros(src);
    const char *why = near_miss_archive(head); /* an archive may show the signs of its members */
    if (why)
        return refuse(src, why, err);
    const struct reader *reader = reader_by_probe(head, CERTAIN);
    if (!reader)
        reader = reader_by_sign(head);
    if (reader)
        return reader;
    why = near_miss_profile(head);
    if (why)
        return refuse(src, why, err);
    reader = reader_by_probe(head, POSSIBLE);
    if (reader)
        return reader;
    why = near_miss_without_zeros(head);
    if (why)
        return refuse(src, why, err);
    if (is_called_folded(watcher->trace->path)) /* stacks of one frame do not show it */
        return &folded_reader;
    why = near_miss_text(head); /* while the head is in view */
    if (!why)
        why = "not a trace, log or table that opstat knows; for a log or table of your own, give "
              "--config with its patterns (docs/logs.md)";
    reader = search_log(src, watcher);
    return reader ? reader : refuse(src, why, err);
}

static const struct reader *choose_reader(struct source *src, const struct read_options *options,
                                          struct line_watcher *watcher, struct error *err) {
    if (options->format)
        return reader_named(options->format, err);
    if (!options->patterns)
        return watcher->reader = detect(src, watcher, err);
    /* A saved baseline must still open under the configuration that made it. */
    bool is_saved = saved_reader.probe(source_peek(src, HEAD_SIZE)) == CERTAIN;
    return is_saved ? &saved_reader : &user_log_reader;
}

/* Returns whether it only skimmed, which it does where the input can be read again. */
static bool read_once(struct trace *trace, struct read_options options, bool may_skim) {
    struct source src;
    if (!source_open(&src, trace->path, options.tuning, trace->err))
        return false;
    options.skims = may_skim && src.stored_size > 0 && strcmp(trace->path, "-") != 0;
    struct line_watcher watcher = {trace};
    line_watcher_attach(&watcher, &src);
    const struct reader *reader = choose_reader(&src, &options, &watcher, trace->err);
    if (reader) {
        reader_claim(reader, trace);
        origin_note(trace->origins.at, FACT_DETAIL, "encoding", buf_str(&src.encodings));
        reader->read(&src, &options, trace);
    }
    warn_of_damage(&trace->warnings, trace->path, &src);
    line_watcher_free(&watcher);
    source_close(&src);
    return options.skims;
}

static bool any_needs_more(const struct trace *trace) {
    while (trace && !trace->needs_more)
        trace = trace->next;
    return trace != NULL;
}

/* Skimming saves a PyTorch trace 7% of its time, and few must be read twice. */
bool trace_read(struct trace *trace, const struct read_options *options) {
    if (read_once(trace, *options, true) && any_needs_more(trace)) {
        struct trace skimmed = *trace;
        trace_free(trace);
        trace_init(trace, skimmed.path, skimmed.request, skimmed.err);
        read_once(trace, *options, false);
    }
    for (struct trace *each = trace; each && !failed(trace->err); each = each->next)
        trace_prepare(each, options->labels, options->renames);
    return !failed(trace->err);
}
