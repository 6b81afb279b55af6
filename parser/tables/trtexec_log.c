/* The table that TensorRT's `trtexec --dumpProfile` prints at the end of its log. */
#include "parser/tables/table.h"
#include "parser/tables/titles.h"

#define TITLE "=== Profile ("

static const char *const header_words[] = {"Layer", "Time (ms)", "Avg", NULL};

struct trtexec_log {
    struct trace *trace;
    struct measures each; /* what holds for every layer of the table in hand */
    size_t numbers;       /* in each of its rows; 0 outside a table */
    bool names_come_first;
    double sum, rows; /* of the layers so far */
    uint64_t unended; /* the latest line of a table whose Total has not come; else 0 */
    size_t profiles;
};

static void end_table(struct trtexec_log *r) {
    if (r->unended != 0)
        trace_warn(r->trace, WARN_TRUNCATED, r->unended, "the table ends here, before its Total");
    r->unended = r->numbers = 0;
    r->each = (struct measures){0};
}

static void take_title(struct trtexec_log *r, struct str rest, uint64_t line) {
    end_table(r);
    r->unended = line;
    int64_t iterations;
    if (decimal_count(str_take_digits(&rest), &iterations))
        measures_set(&r->each, MEASURE_CALLS, iterations);
}

static void take_header(struct trtexec_log *r, struct str header, uint64_t line) {
    if (r->numbers > 0)
        end_table(r);
    r->unended = line;
    r->numbers = mentions(header, "Median") ? 4 : 3;
    r->names_come_first = str_starts(header, "Layer");
    r->sum = r->rows = 0;
    r->profiles++;
}

/* Leaves the name in `row`. It holds blanks and may end in digits, so the numbers are counted. */
static bool take_total(const struct trtexec_log *r, struct str *row, int64_t *total) {
    for (size_t i = 0; i < r->numbers; i++) {
        int64_t number;
        struct str word = r->names_come_first ? str_take_last_word(row) : str_take_word(row);
        if (!table_read_number(word, SCALE_MS, &number))
            return false;
        if (r->names_come_first || i == 0)
            *total = number;
    }
    *row = str_trim(*row);
    return row->len > 0;
}

/* Each time is rounded to 0.01 ms, and trtexec adds them up as floats. */
static void check_total(struct trtexec_log *r, double total, uint64_t line) {
    double missing = total - r->sum;
    if (missing > 1e4 * r->rows + total / 1000) {
        trace_warn(r->trace, WARN_LOST_EVENTS, line,
                   "the layers add up to less than this Total; the row '...' has the rest");
        table_add_gap(r->trace, SCOPE_DEVICE, missing);
    }
    r->unended = 0;
    end_table(r);
}

static void take_row(struct trtexec_log *r, struct str row, const struct line *line) {
    struct str name = row;
    int64_t total = 0;
    bool is_row = take_total(r, &name, &total);
    if (is_row && str_is(name, "Total")) {
        check_total(r, (double)total, line->number);
        return;
    }
    r->unended = line->number;
    if (line->unfinished) /* its name or its last number may be cut */
        return;
    if (!is_row) {
        table_reject(r->trace, line, row, 2);
        return;
    }
    struct measures measures = r->each;
    measures_set(&measures, MEASURE_TOTAL, total);
    struct site site = {.scope = SCOPE_DEVICE};
    site_name(r->trace, &site, name);
    trace_add_summary(r->trace, &site, measures);
    r->sum += (double)total;
    r->rows++;
}

static bool take_line(void *context, const struct line *line, struct error *err) {
    struct trtexec_log *r = context;
    const char *level = str_find(line->text, "[I]"), *title = str_find(line->text, TITLE);
    struct str text =
        str_trim(level ? str_range(level + strlen("[I]"), str_end(line->text)) : line->text);
    if (title)
        take_title(r, str_range(title + strlen(TITLE), str_end(text)), line->number);
    else if (mentions_all(text, header_words))
        take_header(r, text, line->number);
    else if (r->numbers > 0 && text.len > 0)
        take_row(r, text, line);
    return !failed(err);
}

static void read_log(struct source *src, MAYBE_UNUSED const struct read_options *options,
                     struct trace *trace) {
    struct trtexec_log r = {trace};
    table_read(src, trace, NULL, take_line, &r);
    end_table(&r);
    table_note_several(trace, r.profiles);
}

/* A paste may lack the title. */
static const char *find_header(struct str text) {
    return find_line_mentioning(text, header_words);
}

const struct reader trtexec_log_reader = {"trtexec-log", "the log of trtexec --dumpProfile",
                                          .find_sign = find_header, .read = read_log,
                                          .precedence = AFTER_OLDER_FORMATS};
