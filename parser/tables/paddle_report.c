/* PaddlePaddle's "Profiling Report", wherever it stands in a training log. */
#include <inttypes.h>

#include "parser/tables/table.h"
#include "parser/tables/titles.h"

#define ORPHAN_WARNING "Cannot find the "

static const char *const heading_words[] = {"Ave.", "Event Calls Total", NULL};

/* One report. Its rows are the summaries from `first` up to those of the next. */
struct printed {
    size_t first;
    bool is_merged;
    double calls;
    struct warnings warnings;
};

struct paddle_log {
    struct trace *trace;
    struct buf prefix, scratch;
    struct warnings pending; /* the log's orphan warnings, which come before their report */

    /* With several threads a run prints a merged report, and then the same events by thread. */
    bool merged_note; /* the next table is a merged one */
    struct printed previous, current;
    size_t profiles; /* such a pair is one */

    /* Of the current table. */
    enum scale scale;
    uint64_t last_line;
    bool in_table, interrupted, has_threads, has_split, has_ratio;
    VEC(size_t) ancestors; /* the latest summary at each level of indentation */
};

static bool take_orphan_warning(struct paddle_log *r, const struct line *line) {
    const char *at = str_find(line->text, ORPHAN_WARNING);
    struct str name = at ? str_range(at + strlen(ORPHAN_WARNING), str_end(line->text)) : STR_NULL;
    bool lacks_pop = str_strip_prefix(&name, "pop marker of event '");
    if (!lacks_pop && !str_strip_prefix(&name, "push marker of event '"))
        return false;
    const char *end = str_find(name, "', which");
    warn(&r->pending, lacks_pop ? WARN_ORPHAN_PUSH : WARN_ORPHAN_POP,
         "%s: line %" PRIu64 ": no %s marker for '%.*s'", r->trace->path, line->number,
         lacks_pop ? "pop" : "push", STR_BRIEF(end ? str_range(name.at, end) : name));
    return true;
}

static void pass_on(struct paddle_log *r, struct warnings *warnings) {
    warnings_merge(&r->trace->warnings, warnings);
    warnings_free(warnings);
}

/* Of a merged report and the one by thread after it, keeps the second, unless that was cut. */
static void close_table(struct paddle_log *r, bool is_last) {
    struct trace *trace = r->trace;
    struct printed *merged = &r->previous, *by_thread = &r->current;
    if (merged->is_merged && !by_thread->is_merged) {
        if (is_last && by_thread->calls < merged->calls && !r->interrupted) {
            trace_warn(trace, WARN_TRUNCATED, r->last_line,
                       "the report by thread is cut, so the merged one is used");
            trace->summaries.len = by_thread->first;
        } else if (merged->first < by_thread->first) {
            struct summary *rows = trace->summaries.at;
            memmove(rows + merged->first, rows + by_thread->first,
                    (trace->summaries.len - by_thread->first) * sizeof *rows);
            trace->summaries.len -= by_thread->first - merged->first;
        }
        const struct warning *repeated = by_thread->warnings.of;
        if (repeated[WARN_ORPHAN_PUSH].count > 0 || repeated[WARN_ORPHAN_POP].count > 0)
            warnings_free(&merged->warnings);
    } else if (by_thread->calls > 0) {
        r->profiles++;
    }
    pass_on(r, &r->previous.warnings);
    r->previous = r->current;
}

static void open_table(struct paddle_log *r, struct str heading) {
    close_table(r, false);
    r->current = (struct printed){r->trace->summaries.len, r->merged_note, 0, r->pending};
    r->pending = (struct warnings){0};
    r->merged_note = r->interrupted = r->has_threads = false;
    r->in_table = true;
    r->has_split = mentions(heading, "CPU Time");
    r->has_ratio = str_ends(heading, "Ratio.");
    r->ancestors.len = 0;
}

/* A full cell touches the one after it, so a number may start right after a parenthesis. */
static bool take_time(struct str *row, enum scale scale, int64_t *out) {
    struct str word = str_take_last_word(row), number = str_split_last(&word, ')');
    if (word.at)
        *row = str_range(row->at, number.at);
    return table_read_number(number, (int)scale, out);
}

/* "45.608800 (0.800000)" */
static bool take_split_cell(struct str *row, enum scale scale, int64_t *out) {
    if (!str_ends(str_trim_end(*row), ")"))
        return false;
    str_split_last(row, '(');
    return take_time(row, scale, out);
}

static bool take_cells(const struct paddle_log *r, struct str *row, struct measures *m,
                       int64_t *mean) {
    int64_t *value = m->value;
    m->known = BIT(MEASURE_CALLS) | BIT(MEASURE_TOTAL) | BIT(MEASURE_MIN) | BIT(MEASURE_MAX) |
               (r->has_split ? BIT(MEASURE_CPU) | BIT(MEASURE_GPU) : 0);
    if (r->has_ratio && str_is(str_take_last_word(row), "*"))
        str_take_last_word(row);
    return take_time(row, r->scale, mean) && take_time(row, r->scale, &value[MEASURE_MAX]) &&
           take_time(row, r->scale, &value[MEASURE_MIN]) &&
           (!r->has_split || (take_split_cell(row, r->scale, &value[MEASURE_GPU]) &&
                              take_split_cell(row, r->scale, &value[MEASURE_CPU]))) &&
           take_time(row, r->scale, &value[MEASURE_TOTAL]) &&
           table_take_count(row, &value[MEASURE_CALLS]) && value[MEASURE_MIN] <= value[MEASURE_MAX];
}

static void adopt_child(struct paddle_log *r, const struct summary *parent, struct site *child,
                        int64_t total) {
    const struct site *above = &r->trace->sites.at[parent->site];
    int64_t *self = summary_value(r->trace, parent, MEASURE_SELF);
    *self -= MIN(*self, total); /* six digits can leave the children a little over */
    if (child->thread == 0)
        child->thread = above->thread;
    site_set_key(r->trace, child, KEY_PARENT, above->op);
    uint32_t path = site_key(r->trace, above, KEY_PATH);
    if (path == 0)
        path = paths_extend(&r->trace->paths, 0, above->op);
    site_set_key(r->trace, child, KEY_PATH, paths_extend(&r->trace->paths, path, child->op));
}

static bool read_row(struct paddle_log *r, struct str row) {
    struct measures measures = {0};
    int64_t mean;
    if (!take_cells(r, &row, &measures, &mean) || str_trim(row).len == 0)
        return false;
    struct str name = str_trim(row), op = name;
    struct str thread = str_strip_prefix(&op, "thread") ? str_take_digits(&op) : STR_NULL;
    bool has_thread = thread.len > 0 && str_strip_prefix(&op, "::");
    double calls = (double)measures.value[MEASURE_CALLS];
    if ((r->interrupted || r->has_threads != has_thread) && r->ancestors.len > 0 &&
        !table_agrees((double)measures.value[MEASURE_TOTAL] / MAX(calls, 1), (double)mean))
        return false;
    r->has_threads |= has_thread;
    r->interrupted = false;
    r->current.calls += calls;

    struct site site = {0};
    site_name(r->trace, &site, name);
    if (has_thread) {
        site_set(r->trace, &site, KEY_OP, op);
        site_set(r->trace, &site, KEY_THREAD, thread);
    }
    r->ancestors.len = MIN(r->ancestors.len, (size_t)(name.at - row.at) / 2);
    if (r->ancestors.len > 0)
        adopt_child(r, &r->trace->summaries.at[vec_last(&r->ancestors)], &site,
                    measures.value[MEASURE_TOTAL]);
    vec_push(&r->ancestors, r->trace->summaries.len);
    trace_add_summary(r->trace, &site, measures);
    return true;
}

static bool take_line(void *context, const struct line *line, struct error *err) {
    struct paddle_log *r = context;
    struct str text = line->text, row = line_without_prefix(text, buf_str(&r->prefix));
    const char *unit = str_find(text, "Time unit: ");
    if (take_orphan_warning(r, line))
        return true;
    if (mentions_all(text, heading_words) && table_find_heading(text, "Event", &r->prefix))
        open_table(r, text);
    else if (str_find(text, "This Report merge all thread"))
        r->merged_note = true;
    else if (unit && line->unfinished)
        trace_warn(r->trace, WARN_TRUNCATED, line->number, "the file ends before its table begins");
    else if (unit && !scale_from_unit(str_take_last_word(&text), &r->scale))
        error_set(err, "unknown unit in '%.*s'", STR_BRIEF(line->text));
    else if (str_find(row, "Profiling Report"))
        r->in_table = false;
    else if (row.len == 0)
        r->interrupted = true;
    else if (r->in_table && !read_row(r, row) && !r->interrupted)
        table_reject(r->trace, line, row, 4);
    r->last_line = line->number;
    return !failed(err);
}

static void read_reports(struct source *src, MAYBE_UNUSED const struct read_options *options,
                         struct trace *trace) {
    struct paddle_log r = {.trace = trace, .scale = SCALE_MS};
    static const char *const lead_ins[] = {"------*",    "Note! This Report*", "Place:*",
                                           "Sorted by*", "Event Calls*",       NULL};
    table_read(src, trace, lead_ins, take_line, &r);
    close_table(&r, true);
    table_note_several(trace, r.profiles);
    pass_on(&r, &r.previous.warnings);
    pass_on(&r, &r.pending);
    vec_free(&r.prefix);
    vec_free(&r.scratch);
    vec_free(&r.ancestors);
}

/* "------->     Profiling Report     <-------" */
static const char *find_banner(struct str text) {
    for (const char *arrow; (arrow = str_find(text, "-->"));) {
        text = str_range(arrow + 1, str_end(text));
        if (str_find((struct str){text.at, MIN(text.len, 32)}, "Profiling"))
            return arrow;
    }
    return NULL;
}

static const char *find_report(struct str text) {
    const char *banner = find_banner(text);
    return banner ? banner : find_line_mentioning(text, heading_words);
}

const struct reader paddle_report_reader = {
    "paddle-report", "PaddlePaddle \"Profiling Report\" in a log",
    .signs = (const char *const[]){ORPHAN_WARNING "pop marker of event",
                                   ORPHAN_WARNING "push marker of event", NULL},
    .find_sign = find_report, .read = read_reports};
