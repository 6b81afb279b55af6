/* The table of MXNet's profiler.dumps(). */
#include "parser/tables/table.h"

#include "parser/tables/titles.h"

static const char *const any_heading[] = {"Total Count", "Name", NULL};
static const char *const time_heading[] = {"Total Count", "Name", "Min Time (ms)", NULL};

struct mxnet_dump {
    struct trace *trace;
    struct buf prefix;
    struct buf titles[2]; /* the latest two lines: a section's name, and the rule under it */
    uint32_t section;
    bool in_times;
    size_t dumps;
};

static void open_section(struct mxnet_dump *r, struct str heading) {
    static const char *const memory[] = {"Device Storage", "Pool Memory", NULL};
    struct str prefix = buf_str(&r->prefix), name = STR_NULL;
    if (table_is_rule(line_without_prefix(buf_str(&r->titles[1]), prefix), '='))
        name = str_trim(line_without_prefix(buf_str(&r->titles[0]), prefix));
    r->section = trace_string(r->trace, name);
    /* Up to 1.4, kilobytes stand under the heading for time. */
    r->in_times = mentions(heading, "Time (ms)") && !str_among(name, memory);
}

static bool read_row(struct mxnet_dump *r, struct str row) {
    int64_t mean, max, min, total, calls;
    if (!table_take_number(&row, SCALE_MS, &mean) || !table_take_number(&row, SCALE_MS, &max) ||
        !table_take_number(&row, SCALE_MS, &min) || !table_take_number(&row, SCALE_MS, &total) ||
        !table_take_count(&row, &calls) || min > max || str_trim(row).len == 0)
        return false;
    if (str_starts(row, "MXNet C API ") || str_starts(row, "Memory:"))
        return true; /* counters */
    bool is_api = str_is(trace_text(r->trace, r->section), "MXNET_C_API");
    struct site site = {.category = r->section, .scope = is_api ? SCOPE_OTHER : SCOPE_HOST};
    site_name(r->trace, &site, str_trim(row));
    struct measures measures = {0};
    measures_set(&measures, MEASURE_CALLS, calls);
    measures_set(&measures, MEASURE_TOTAL, total);
    measures_set(&measures, MEASURE_MIN, min);
    measures_set(&measures, MEASURE_MAX, max);
    trace_add_summary(r->trace, &site, measures);
    return true;
}

static void remember_title(struct mxnet_dump *r, struct str text) {
    struct buf oldest = r->titles[0];
    r->titles[0] = r->titles[1];
    oldest.len = 0;
    buf_add(&oldest, text);
    r->titles[1] = oldest;
}

static bool take_line(void *context, const struct line *line, struct error *err) {
    struct mxnet_dump *r = context;
    struct str row = str_trim(line_without_prefix(line->text, buf_str(&r->prefix)));
    if (mentions_all(row, any_heading) && table_find_heading(line->text, "Name", &r->prefix))
        open_section(r, row);
    else if (row.len == 0)
        r->in_times = false;
    else if (r->in_times && !table_is_rule(row, '-') && !read_row(r, row))
        table_reject(r->trace, line, row, 3);
    r->dumps += str_starts(row, "Profile Statistics");
    remember_title(r, line->text);
    return !failed(err);
}

static void read_tables(struct source *src, MAYBE_UNUSED const struct read_options *options,
                        struct trace *trace) {
    struct mxnet_dump r = {.trace = trace};
    static const char *const lead_ins[] = {"Profile Statistics*", "======*", "Name Total Count*",
                                           "------*", NULL};
    table_read(src, trace, lead_ins, take_line, &r);
    table_note_several(trace, r.dumps);
    vec_free(&r.prefix);
    vec_free(&r.titles[0]);
    vec_free(&r.titles[1]);
}

static const char *find_heading(struct str text) {
    return find_line_mentioning(text, time_heading);
}

const struct reader mxnet_dumps_reader = {
    "mxnet-dumps", "MXNet profiler.dumps() table",
    .signs = (const char *const[]){"Profile Statistics.", "Profile Statistics:", NULL},
    .find_sign = find_heading, .read = read_tables};
