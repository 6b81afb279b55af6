/* The tables of CGT's profiler.print_stats(). */
#include <math.h>

#include "parser/text/table.h"

enum { FRACTION_SCALE = 18 };

struct reading {
    struct trace *trace;
    struct buf prefix;
    bool next_is_by_instruction, has_by_op;

    /* The table in hand. */
    bool in_table, complete;
    size_t rows;
    double whole, listed; /* nanoseconds */
};

static void open_table(struct reading *r) {
    /* Both kinds cover the same time. */
    if (!r->next_is_by_instruction && !r->has_by_op) {
        r->has_by_op = true;
        r->trace->summaries.len = 0;
    }
    r->in_table = !r->next_is_by_instruction || !r->has_by_op;
    r->complete = false;
    r->rows = 0;
    r->whole = r->listed = 0;
}

static void add_row(struct reading *r, struct str name, struct measures measures) {
    struct site site = {0};
    site_name(r->trace, &site, name);
    trace_add_summary(r->trace, &site, measures);
}

static bool read_row(struct reading *r, struct str row) {
    int64_t cumulative, fraction, total, calls;
    if (!table_take_number(&row, FRACTION_SCALE, &cumulative) || (double)cumulative > 1.001e18 ||
        !table_take_number(&row, FRACTION_SCALE, &fraction) ||
        !table_take_number(&row, SCALE_S, &total) || !table_take_count(&row, &calls) ||
        str_trim(row).len == 0)
        return false;
    struct measures measures = {0};
    measures_set(&measures, MEASURE_CALLS, calls);
    measures_set(&measures, MEASURE_TOTAL, total);
    add_row(r, str_trim(row), measures);
    if (r->rows++ == 0 && fraction > 0)
        r->whole = (double)total / ((double)fraction / 1e18);
    r->listed += (double)total;
    r->complete = (double)cumulative / 1e18 > 0.999999;
    return true;
}

/* A pasted table often stops at "...". A row for what is missing keeps the shares as CGT's. */
static void add_missing_row(struct reading *r) {
    struct measures measures = {0};
    double missing = fmin(fmax(r->whole - r->listed, 0), (double)DECIMAL_LIMIT);
    measures_set(&measures, MEASURE_TOTAL, llround(missing));
    add_row(r, str_of("..."), measures);
    r->in_table = false;
}

static void read_in_table(struct reading *r, const struct line *line, struct str row) {
    if (read_row(r, row))
        return;
    if (r->complete)
        r->in_table = false;
    else
        table_reject(r->trace, line, row, 3);
}

static bool take_line(void *context, const struct line *line, struct error *err) {
    struct reading *r = context;
    struct str row = str_trim(line_without_prefix(line->text, buf_str(&r->prefix)));
    if (str_starts(row, "*") && str_find(row, " By ")) {
        r->next_is_by_instruction = str_find(row, "By instruction") != NULL;
        r->in_table = false;
    } else if (str_ends(row, "Frac cumsum") &&
               table_find_heading(line->text, "Instruction", &r->prefix)) {
        open_table(r);
    } else if (r->in_table && r->rows > 0 && (str_is(row, "...") || str_is(row, "\u2026"))) {
        add_missing_row(r);
    } else if (r->in_table && row.len > 0 && !table_is_rule(row, '-')) {
        read_in_table(r, line, row);
    }
    return !err->failed;
}

static enum verdict read_tables(struct source *src, struct trace *trace) {
    struct reading r = {.trace = trace};
    enum verdict verdict = table_read(src, trace, take_line, &r);
    vec_free(&r.prefix);
    return verdict;
}

const struct reader cgt_reader = {
    "cgt", "CGT print_stats() table",
    .signs = (const char *const[]){"Frac cumsum", "Frac" NO_BREAK_SPACE "cumsum", NULL},
    .read = read_tables};
