#include "parser/tables/layout.h"

#include <inttypes.h>

#include "parser/tables/aligned.h"
#include "parser/tables/csv.h"
#include "parser/tables/table.h"

struct reading {
    struct sheet sheet;
    struct buf prefix; /* what a logger put before the header */
    bool in_table, has_rows;
    double listed_calls, listed_time; /* of the table in hand */
    /* Signs since its latest row that it may be over. */
    bool after_blank;     /* of aligned text */
    size_t foreign_cells; /* in the header of some other CSV table; 0 for none */

    /* A CSV row whose quoted cell goes on in the next line. */
    struct buf open_row;
    uint64_t open_row_line;

    size_t rows;        /* of all tables */
    struct error unfit; /* the first header that lacks a column */
};

static const char *missing_title(const struct layout *layout, const struct header *header) {
    for (unsigned i = 0; i < layout->column_count; i++)
        if (layout->columns[i].required && !set_has(header->columns, i))
            return layout->columns[i].titles[0];
    return NULL;
}

static void open_table(struct reading *r, struct header header, struct str prefix) {
    struct sheet *sheet = &r->sheet;
    vec_free(&sheet->header.order);
    sheet->header = header;
    r->prefix.len = 0;
    buf_add(&r->prefix, header.separator ? prefix : str_trim_end(prefix));
    r->has_rows = r->after_blank = false;
    r->foreign_cells = 0;
    r->listed_calls = r->listed_time = 0;
    const char *missing = missing_title(sheet->layout, &header);
    r->in_table = !missing;
    if (missing) {
        trace_warn(sheet->trace, WARN_BAD_EVENT, sheet->line,
                   "skipped a table that has no column '%s'", missing);
        error_set(&r->unfit, "line %" PRIu64 ": the header of %s has no column '%s'", sheet->line,
                  sheet->layout->what, missing);
    } else if (sheet->layout->open_table) {
        sheet->layout->open_table(sheet);
    }
}

static bool take_header(struct reading *r, const struct line *line) {
    struct header header;
    struct str prefix;
    if (!mentions_all(line->text, r->sheet.layout->signs) ||
        !header_read(&r->sheet, line->text, &header, &prefix))
        return false;
    if (line->unfinished) {
        trace_warn(r->sheet.trace, WARN_TRUNCATED, line->number, "the file ends inside a header");
        vec_free(&header.order);
    } else {
        open_table(r, header, prefix);
    }
    return true;
}

static enum row_fit cut_row(struct sheet *sheet, struct str text) {
    memset(sheet->text, 0, sizeof sheet->text);
    return sheet->header.separator ? csv_cut_row(sheet, text) : aligned_cut_row(sheet, text);
}

static bool adds_up(const struct sheet *sheet) {
    return !sheet->layout->adds_up || sheet->layout->adds_up(sheet);
}

static bool may_be_foreign(const struct reading *r) {
    return r->foreign_cells > 0 && r->foreign_cells == r->sheet.cells.len;
}

/* Says whether this is a sum that somebody put below the rows, and else counts it among them. */
static bool take_sum_row(struct reading *r) {
    struct measures measures = sheet_measures(&r->sheet);
    double calls = (double)measures.value[MEASURE_CALLS];
    double time = (double)measures.value[MEASURE_TOTAL];
    struct str name = r->sheet.text[COLUMN_NAME];
    if (r->listed_time > 0 && calls == r->listed_calls && table_agrees(time, r->listed_time) &&
        (mentions(name, "total") || title_is(name, "sum")))
        return true;
    r->listed_calls += calls;
    r->listed_time += time;
    return false;
}

/* Adds the row if it is one, and else says what it is. A CSV row that is whole but for how a number
 * is spelled is an error, since the spreadsheet will have done the same to others. */
static enum row_fit take_row(struct reading *r, const struct line *line, struct str text) {
    struct sheet *sheet = &r->sheet;
    enum row_fit fit = cut_row(sheet, text);
    if (fit != ROW_FITS && fit != ROW_MAY_FIT)
        return fit;
    bool may_be_over = r->after_blank || may_be_foreign(r);
    bool is_sure = fit == ROW_FITS && !may_be_over && !line->unfinished;
    size_t faulty;
    if (!sheet_read_values(sheet, &faulty)) {
        if (is_sure && sheet->header.separator && sheet->text[faulty].len > 0)
            error_set(sheet->trace->err,
                      "%s is '%.*s'; save it as a plain number, with all its digits",
                      sheet->header.title[faulty], STR_BRIEF(sheet->text[faulty]));
        return ROW_DAMAGED;
    }
    r->after_blank = false; /* other output would not have had all the cells */
    if (!is_sure && !adds_up(sheet))
        return ROW_DAMAGED;
    if (sheet->header.separator && take_sum_row(r))
        return ROW_FITS;
    sheet->layout->add_row(sheet);
    r->has_rows = true;
    r->foreign_cells = 0;
    r->rows++;
    return ROW_FITS;
}

static void pass_over(struct reading *r, const struct line *line, struct str text,
                      enum row_fit fit) {
    struct sheet *sheet = &r->sheet;
    bool is_aligned = !sheet->header.separator;
    if (is_aligned && table_is_rule(text, '-'))
        r->in_table = !r->has_rows;
    else if (fit == ROW_FOREIGN)
        r->foreign_cells = sheet->cells.len;
    else if (text.len == 0)
        r->after_blank = is_aligned && r->has_rows;
    else if (r->after_blank || may_be_foreign(r))
        return;
    else if (line->unfinished)
        trace_warn(sheet->trace, WARN_TRUNCATED, line->number, "the table ends inside this line");
    else if (fit == ROW_DAMAGED)
        trace_warn(sheet->trace, WARN_BAD_EVENT, line->number, "skipped a damaged row: %.*s",
                   STR_BRIEF(str_trim(text)));
}

/* When processes print at once, the end of one's table may come before the rows of another's. */
static bool is_stray_row(struct reading *r, struct str text) {
    struct sheet *sheet = &r->sheet;
    if (!r->has_rows || !sheet->layout->adds_up)
        return false;
    size_t faulty;
    return cut_row(sheet, text) == ROW_FITS && sheet_read_values(sheet, &faulty) && adds_up(sheet);
}

static bool take_whole_line(struct reading *r, const struct line *line, struct error *err) {
    struct sheet *sheet = &r->sheet;
    sheet->line = line->number;
    struct str text = line_without_prefix(line->text, buf_str(&r->prefix));
    enum row_fit fit = r->in_table ? take_row(r, line, text) : ROW_NONE;
    if (fit == ROW_FITS || take_header(r, line))
        return !failed(err);
    if (sheet->layout->ends_table && sheet->layout->ends_table(sheet, line->text))
        r->in_table = false;
    if (r->in_table)
        pass_over(r, line, text, fit);
    else if (is_stray_row(r, text))
        trace_warn(sheet->trace, WARN_BAD_EVENT, line->number,
                   "skipped a row of '%.*s' after the end of its table; let each process print "
                   "to a file of its own",
                   STR_BRIEF(sheet->text[COLUMN_NAME]));
    return !failed(err);
}

static bool has_odd_quotes(struct str text) {
    bool is_odd = false;
    for (str_split(&text, '"'); text.at; str_split(&text, '"'))
        is_odd = !is_odd;
    return is_odd;
}

static bool take_open_row(struct reading *r, bool unfinished, struct error *err) {
    struct line row = {buf_str(&r->open_row), r->open_row_line, unfinished};
    r->open_row.len = 0;
    return row.text.len == 0 || take_whole_line(r, &row, err);
}

static bool is_row_by_itself(struct reading *r, struct str text) {
    size_t faulty;
    return !has_odd_quotes(text) && cut_row(&r->sheet, text) == ROW_FITS &&
           sheet_read_values(&r->sheet, &faulty);
}

/* Joins the lines of a quoted cell. A quote that was only cut off must not swallow the next row. */
static bool take_line(void *context, const struct line *line, struct error *err) {
    enum { MAX_LINES_OF_A_ROW = 32 };
    struct reading *r = context;
    if (r->open_row.len > 0) {
        bool goes_on = line->number - r->open_row_line < MAX_LINES_OF_A_ROW &&
                       !is_row_by_itself(r, line->text);
        if (goes_on) {
            buf_putc(&r->open_row, '\n');
            buf_add(&r->open_row, line->text);
            bool has_ended = has_odd_quotes(line->text) || line->unfinished;
            return !has_ended || take_open_row(r, line->unfinished, err);
        }
        if (!take_open_row(r, false, err))
            return false;
    }
    bool is_csv = r->in_table && r->sheet.header.separator;
    if (!is_csv || line->unfinished || !has_odd_quotes(line->text) ||
        !csv_has_open_cell(&r->sheet, line->text))
        return take_whole_line(r, line, err);
    buf_add(&r->open_row, line->text);
    r->open_row_line = line->number;
    return true;
}

void layout_read(const struct layout *layout, struct source *src, struct trace *trace,
                 void *state) {
    assert(layout->column_count <= MAX_COLUMNS);
    struct reading r = {.sheet = {layout, trace, state}};
    table_read_lines(src, trace, layout->lead_ins, take_line, &r);
    take_open_row(&r, false, trace->err);
    trace->is_table = !layout->lists_spans;
    if (layout->finish)
        layout->finish(&r.sheet);
    const struct warning *damage = &trace->warnings.of[WARN_BAD_EVENT];
    if (r.rows == 0 && failed(&r.unfit))
        error_set_kind(trace->err, ERROR_UNRECOGNISED, "%s", r.unfit.text);
    else if (r.rows == 0 && damage->example_count > 0)
        error_set_kind(trace->err, ERROR_UNRECOGNISED, "no row of %s can be read (%s)",
                       layout->what, damage->examples[0]);
    else if (r.rows == 0)
        error_set_kind(trace->err, ERROR_NO_DATA, "it holds no rows of %s", layout->what);
    vec_free(&r.prefix);
    vec_free(&r.open_row);
    sheet_free(&r.sheet);
}

struct str sheet_file_name(const struct sheet *sheet) {
    struct str path = str_of(sheet->trace->path);
    return str_split_last(&path, '/');
}
