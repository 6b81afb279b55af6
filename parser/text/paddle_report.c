/* PaddlePaddle's "Profiling Report", wherever it stands in a training log. */
#include <inttypes.h>

#include "parser/text/table.h"

#define ORPHAN_WARNING "Cannot find the "

struct reading {
    struct trace *trace;
    struct buf prefix, scratch;
    struct warnings pending; /* the log's orphan warnings, which come before their report */

    /* With several threads a run prints a merged report, and then the same events by thread. */
    bool merged_note, holding_merged;
    size_t merged_start;
    struct warnings merged_warnings;

    /* The table in hand. */
    enum scale scale;
    bool in_table, has_split, has_ratio;
    VEC(size_t) ancestors; /* the latest summary at each level of indentation */
};

static bool take_orphan_warning(struct reading *r, const struct line *line) {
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

static void pass_on(struct reading *r, struct warnings *warnings) {
    warnings_merge(&r->trace->warnings, warnings);
    warnings_free(warnings);
}

static void open_table(struct reading *r, struct str heading) {
    if (r->holding_merged && !r->merged_note) {
        r->trace->summaries.len = r->merged_start;
        if (r->pending.of[WARN_ORPHAN_PUSH].count > 0 || r->pending.of[WARN_ORPHAN_POP].count > 0)
            warnings_free(&r->merged_warnings);
    }
    pass_on(r, &r->merged_warnings);
    r->holding_merged = r->merged_note;
    r->merged_note = false;
    r->merged_start = r->trace->summaries.len;
    warnings_merge(r->holding_merged ? &r->merged_warnings : &r->trace->warnings, &r->pending);
    warnings_free(&r->pending);

    r->in_table = true;
    r->has_split = str_find(heading, "CPU Time") != NULL;
    r->has_ratio = str_ends(heading, "Ratio.");
    r->ancestors.len = 0;
}

/* "45.608800 (0.800000)". A full cell touches the one after it. */
static bool take_split_cell(struct str *row, enum scale scale, int64_t *out) {
    *row = str_trim_end(*row);
    if (!str_ends(*row, ")"))
        return false;
    str_split_last(row, '(');
    struct str word = str_take_last_word(row), number = str_split_last(&word, ')');
    if (word.at)
        *row = str_range(row->at, number.at);
    return decimal_read(number, (int)scale, out) && *out >= 0;
}

static bool take_cells(const struct reading *r, struct str *row, struct measures *m) {
    int64_t unused, *value = m->value;
    int scale = (int)r->scale;
    m->known = BIT(MEASURE_CALLS) | BIT(MEASURE_TOTAL) | BIT(MEASURE_MIN) | BIT(MEASURE_MAX) |
               (r->has_split ? BIT(MEASURE_CPU) | BIT(MEASURE_GPU) : 0);
    if (r->has_ratio && str_is(str_take_last_word(row), "*"))
        str_take_last_word(row);
    return table_take_number(row, scale, &unused) &&
           table_take_number(row, scale, &value[MEASURE_MAX]) &&
           table_take_number(row, scale, &value[MEASURE_MIN]) &&
           (!r->has_split || (take_split_cell(row, r->scale, &value[MEASURE_GPU]) &&
                              take_split_cell(row, r->scale, &value[MEASURE_CPU]))) &&
           table_take_number(row, scale, &value[MEASURE_TOTAL]) &&
           table_take_count(row, &value[MEASURE_CALLS]) && value[MEASURE_MIN] <= value[MEASURE_MAX];
}

static void adopt_child(struct reading *r, struct summary *parent, struct site *child,
                        int64_t total) {
    const struct site *above = &r->trace->sites.at[parent->site];
    int64_t *self = &parent->measures.value[MEASURE_SELF];
    *self -= MIN(*self, total); /* six digits can leave the children a little over */
    if (child->key[KEY_THREAD] == 0)
        child->key[KEY_THREAD] = above->key[KEY_THREAD];
    child->key[KEY_PARENT] = above->key[KEY_OP];
    r->scratch.len = 0;
    buf_add(&r->scratch,
            trace_text(r->trace, above->key[KEY_PATH] ? above->key[KEY_PATH] : above->key[KEY_OP]));
    buf_putc(&r->scratch, ';');
    buf_add(&r->scratch, trace_text(r->trace, child->key[KEY_OP]));
    site_set(r->trace, child, KEY_PATH, buf_str(&r->scratch));
}

static bool read_row(struct reading *r, struct str row) {
    struct measures measures = {0};
    if (!take_cells(r, &row, &measures) || str_trim(row).len == 0)
        return false;
    struct str name = str_trim(row), rest = name, thread = STR_NULL;
    struct site site = {0};
    site_name(r->trace, &site, name);
    if (str_strip_prefix(&rest, "thread") && (thread = str_take_digits(&rest)).len > 0 &&
        str_strip_prefix(&rest, "::")) {
        site_set(r->trace, &site, KEY_OP, rest);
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

static bool is_heading(struct str text) {
    return str_find(text, " Calls ") && str_find(text, " Total ") && str_find(text, " Ave.");
}

static bool take_line(void *context, const struct line *line, struct error *err) {
    struct reading *r = context;
    struct str text = line->text, row = line_without_prefix(text, buf_str(&r->prefix));
    const char *unit = str_find(text, "Time unit: ");
    if (take_orphan_warning(r, line))
        return true;
    if (is_heading(text) && table_find_heading(text, "Event ", &r->prefix))
        open_table(r, text);
    else if (str_find(text, "This Report merge all thread"))
        r->merged_note = true;
    else if (unit && !scale_from_unit(str_take_last_word(&text), &r->scale))
        error_set(err, "unknown unit in '%.*s'", STR_BRIEF(line->text));
    else if (row.len == 0 || str_find(row, "Profiling Report"))
        r->in_table &= r->ancestors.len == 0 && row.len == 0;
    else if (r->in_table && !read_row(r, row))
        table_reject(r->trace, line, row, 4);
    return !err->failed;
}

static enum verdict read_reports(struct source *src, struct trace *trace) {
    struct reading r = {.trace = trace, .scale = SCALE_MS};
    enum verdict verdict = table_read(src, trace, take_line, &r);
    pass_on(&r, &r.merged_warnings);
    pass_on(&r, &r.pending);
    vec_free(&r.prefix);
    vec_free(&r.scratch);
    vec_free(&r.ancestors);
    return verdict;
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

const struct reader paddle_report_reader = {
    "paddle-report", "PaddlePaddle \"Profiling Report\" in a log",
    .signs = (const char *const[]){ORPHAN_WARNING "pop marker of event",
                                   ORPHAN_WARNING "push marker of event", NULL},
    .find_sign = find_banner, .read = read_reports};
