/* The tables of CGT's profiler.print_stats(). */
#include <math.h>

#include "parser/tables/table.h"
#include "parser/tables/titles.h"

enum { FRACTION_SCALE = 18 };

static const char *const heading[] = {"cumsum", "Frac", "Instruction", NULL};

struct cgt_tables {
    struct trace *trace;
    struct buf prefix;
    bool next_is_by_instruction, has_by_op;
    size_t tables; /* whose rows count */

    /* The table in hand. */
    bool in_table, has_rows, has_gap;
    bool may_be_over;     /* after a blank line, a gap, or the row that brings the share to 1 */
    double whole, listed; /* nanoseconds */
};

/* A pasted table often has "..." for some rows. */
static void close_table(struct cgt_tables *r) {
    if (r->in_table && r->has_gap)
        table_add_gap(r->trace, SCOPE_HOST, r->whole - r->listed);
    r->in_table = false;
}

static void open_table(struct cgt_tables *r) {
    close_table(r);
    /* Both kinds cover the same time. */
    if (!r->next_is_by_instruction && !r->has_by_op) {
        r->has_by_op = true;
        r->trace->summaries.len = r->tables = 0;
    }
    r->in_table = !r->next_is_by_instruction || !r->has_by_op;
    r->tables += r->in_table;
    r->has_rows = r->has_gap = r->may_be_over = false;
    r->whole = r->listed = 0;
}

static bool take_fraction(struct str *row, double *out) {
    int64_t parts = 0;
    bool ok = table_take_number(row, FRACTION_SCALE, &parts);
    *out = (double)parts / pow(10, FRACTION_SCALE);
    return ok && *out < 1.001;
}

static bool read_row(struct cgt_tables *r, struct str row) {
    double cumulative, fraction;
    int64_t total, calls;
    if (!take_fraction(&row, &cumulative) || !take_fraction(&row, &fraction) ||
        !table_take_number(&row, SCALE_S, &total) || !table_take_count(&row, &calls) ||
        str_trim(row).len == 0 ||
        (r->may_be_over && !table_agrees((double)total, fraction * r->whole)))
        return false;
    struct measures measures = {0};
    measures_set(&measures, MEASURE_CALLS, calls);
    measures_set(&measures, MEASURE_TOTAL, total);
    struct site site = {0};
    site_name(r->trace, &site, str_trim(row));
    trace_add_summary(r->trace, &site, measures);
    if (!r->has_rows && fraction > 0)
        r->whole = (double)total / fraction;
    r->has_rows = true;
    r->listed += (double)total;
    r->may_be_over = cumulative > 0.999999;
    return true;
}

static bool take_line(void *context, const struct line *line, struct error *err) {
    struct cgt_tables *r = context;
    struct str row = str_trim(line_without_prefix(line->text, buf_str(&r->prefix)));
    if (str_find(row, "*") && str_find(row, " By ") && str_ends(row, "*")) {
        r->next_is_by_instruction = str_find(row, "By instruction") != NULL;
        close_table(r);
    } else if (mentions_all(row, heading) &&
               table_find_heading(line->text, "Instruction", &r->prefix)) {
        open_table(r);
    } else if (row.len == 0 || str_is(row, "...") || str_is(row, "\u2026")) {
        r->has_gap |= r->has_rows && row.len > 0 && r->whole > r->listed * (1 + 1e-5);
        r->may_be_over = r->has_rows;
    } else if (r->in_table && !table_is_rule(row, '-') && !read_row(r, row) && !r->may_be_over) {
        table_reject(r->trace, line, row, 3);
    }
    return !failed(err);
}

static void read_tables(struct source *src, MAYBE_UNUSED const struct read_options *options,
                        struct trace *trace) {
    struct cgt_tables r = {.trace = trace};
    static const char *const lead_ins[] = {"*******", "Instruction Count*", "------*", NULL};
    table_read(src, trace, lead_ins, take_line, &r);
    close_table(&r);
    table_note_several(trace, r.tables);
    vec_free(&r.prefix);
}

static const char *find_heading(struct str text) {
    return find_line_mentioning(text, heading);
}

const struct reader cgt_reader = {"cgt", "CGT print_stats() table", .find_sign = find_heading,
                                  .read = read_tables};
