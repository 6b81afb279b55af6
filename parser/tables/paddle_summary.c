/* The tables of PaddlePaddle's Profiler.summary(). Most of them wrap or repeat the three that are
 * read: the operators, the kernels, and the copies of the overview. */
#include "parser/tables/table.h"
#include "trace/kind.h"

enum section { NO_SECTION, OPERATORS, KERNELS, OVERVIEW, SECTION_COUNT };

static const char *const titles[] = {"-Operator Summary-", "-Kernel Summary-", "-Overview Summary-",
                                     NULL};

/* "total / avg / max / min / ratio" */
struct times {
    bool is_dashes;
    int64_t total, mean, max, min;
};

struct paddle_summary {
    struct trace *trace;
    size_t seen[SECTION_COUNT];

    /* Of the section in hand. */
    enum section section;
    enum scale scale;
    bool has_header, has_flops, has_rows;
    struct buf prefix; /* what stands before its header */
    uint32_t thread;
    size_t operator_row; /* 1 + the index of the latest summary that is not indented, or 0 */
};

static bool take_times(struct str *row, enum scale scale, struct times *times) {
    int64_t *figures[] = {&times->min, &times->max, &times->mean, &times->total};
    size_t dashes = 0;
    str_take_last_word(row); /* the ratio, whose base varies */
    for (size_t i = 0; i < ARRAY_LEN(figures); i++) {
        if (!str_is(str_take_last_word(row), "/"))
            return false;
        struct str word = str_take_last_word(row);
        if (str_is(word, "-"))
            dashes++;
        else if (!table_read_number(word, (int)scale, figures[i]))
            return false;
    }
    times->is_dashes = dashes > 0;
    return dashes == 0 || dashes == ARRAY_LEN(figures);
}

static struct measures measures_of(int64_t calls, const struct times *times) {
    struct measures measures = {0};
    measures_set(&measures, MEASURE_CALLS, calls);
    measures_set(&measures, MEASURE_TOTAL, times->total);
    measures_set(&measures, MEASURE_MIN, times->min);
    measures_set(&measures, MEASURE_MAX, times->max);
    return measures;
}

static void put_under_operator(struct paddle_summary *r, struct site *site, int64_t total) {
    struct trace *trace = r->trace;
    const struct summary *parent = &trace->summaries.at[r->operator_row - 1];
    uint32_t op = trace->sites.at[parent->site].op;
    int64_t *self = summary_value(trace, parent, MEASURE_SELF);
    *self -= MIN(*self, total); /* rounding can leave the children a little over */
    site_set_key(trace, site, KEY_PARENT, op);
    uint32_t above = paths_extend(&trace->paths, 0, op);
    site_set_key(trace, site, KEY_PATH, paths_extend(&trace->paths, above, site->op));
}

static bool read_operator(struct paddle_summary *r, struct str row) {
    struct times cpu = {0}, gpu = {0};
    int64_t calls;
    if (r->has_flops)
        str_take_last_word(&row);
    if (!take_times(&row, r->scale, &gpu) || !take_times(&row, r->scale, &cpu))
        return false;
    if (!table_take_count(&row, &calls) || str_trim(row).len == 0)
        return false;
    if (cpu.is_dashes) /* a kernel, which Kernel Summary has too */
        return true;
    struct site site = {.thread = r->thread};
    site_name(r->trace, &site, str_trim(row));
    if (!is_blank(row.at[0]))
        r->operator_row = r->trace->summaries.len + 1;
    else if (r->operator_row > 0)
        put_under_operator(r, &site, cpu.total);
    struct measures measures = measures_of(calls, &cpu);
    if (!gpu.is_dashes)
        measures_set(&measures, MEASURE_GPU, gpu.total);
    trace_add_summary(r->trace, &site, measures);
    return true;
}

static bool read_kernel(struct paddle_summary *r, struct str row) {
    struct times gpu = {0};
    int64_t calls;
    if (!take_times(&row, r->scale, &gpu) || !table_take_count(&row, &calls) ||
        str_trim(row).len == 0)
        return false;
    struct site site = {.scope = SCOPE_DEVICE};
    site_name(r->trace, &site, str_trim(row));
    trace_add_summary(r->trace, &site, measures_of(calls, &gpu));
    return true;
}

static bool read_overview(struct paddle_summary *r, struct str row) {
    struct str name = str_take_word(&row);
    if (!str_is(name, "Memcpy") && !str_is(name, "Memset"))
        return true;
    struct measures measures = {.known = BIT(MEASURE_CALLS) | BIT(MEASURE_TOTAL)};
    str_take_last_word(&row);
    if (!table_take_number(&row, (int)r->scale, &measures.value[MEASURE_TOTAL]) ||
        !table_take_count(&row, &measures.value[MEASURE_CALLS]))
        return false;
    struct site site = {.scope = SCOPE_DEVICE};
    site_name(r->trace, &site, name);
    site_set_kind(r->trace, &site, KIND_MEMORY);
    trace_add_summary(r->trace, &site, measures);
    return true;
}

static void open_section(struct paddle_summary *r, struct str title) {
    r->section = NO_SECTION;
    for (size_t i = 0; titles[i]; i++)
        if (str_find(title, titles[i]))
            r->section = (enum section)(OPERATORS + i);
    r->seen[r->section]++;
    r->has_header = r->has_rows = false;
    r->thread = 0;
    r->operator_row = 0;
}

static void take_thread(struct paddle_summary *r, struct str rest) {
    struct str number = str_take_digits(&rest); /* else "All threads merged" */
    r->thread = number.len > 0 ? trace_string(r->trace, number) : 0;
    r->operator_row = 0;
}

static void take_body_line(struct paddle_summary *r, const struct line *line) {
    static bool (*const readers[SECTION_COUNT])(struct paddle_summary *, struct str) = {
        [OPERATORS] = read_operator, [KERNELS] = read_kernel, [OVERVIEW] = read_overview};
    struct str row = line_without_prefix(line->text, buf_str(&r->prefix));
    if (table_is_rule(row, '-')) {
        if (r->has_rows && r->section != OVERVIEW) /* which has two tables */
            r->section = NO_SECTION;
    } else if (readers[r->section](r, row)) {
        r->has_rows = true;
    } else if (row.len > 0) {
        table_reject(r->trace, line, row, 2);
    }
}

static bool take_line(void *context, const struct line *line, struct error *err) {
    struct paddle_summary *r = context;
    struct str text = line->text;
    const char *thread = str_find(text, "-Thread: ");
    if (str_find(text, " Summary---")) {
        open_section(r, text);
    } else if (r->section == NO_SECTION) {
        return true;
    } else if (thread) {
        take_thread(r, str_range(thread + strlen("-Thread: "), str_end(text)));
    } else if (r->has_header) {
        take_body_line(r, line);
    } else if (line->unfinished) {
        trace_warn(r->trace, WARN_TRUNCATED, line->number, "the file ends before its table begins");
    } else if (str_find(text, "Time unit: ")) {
        if (!scale_from_unit(str_take_last_word(&text), &r->scale))
            error_set(err, "unknown unit in '%.*s'", STR_BRIEF(line->text));
    } else if (str_find(text, "Calls")) {
        r->has_header =
            table_find_heading(text, r->section == OVERVIEW ? "Event Type" : "Name", &r->prefix);
        r->has_flops = str_find(text, "FLOPs") != NULL;
    }
    return !failed(err);
}

static void read_summary(struct source *src, MAYBE_UNUSED const struct read_options *options,
                         struct trace *trace) {
    struct paddle_summary r = {trace, .scale = SCALE_MS};
    table_read(src, trace, NULL, take_line, &r);
    table_note_several(trace, MAX(r.seen[OPERATORS], r.seen[KERNELS]));
    vec_free(&r.prefix);
}

const struct reader paddle_summary_reader = {"paddle-summary", "PaddlePaddle's Profiler.summary()",
                                             .signs = titles, .read = read_summary,
                                             .precedence = AFTER_OLDER_FORMATS};
