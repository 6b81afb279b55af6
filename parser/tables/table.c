#include "parser/tables/table.h"

#include <math.h>

#include "parser/tables/numerals.h"

struct table_lines {
    struct trace *trace;
    const char *const *lead_ins;
    line_taker *take;
    void *context;
    struct buf text;
};

/* A table that was pasted as code may open or close on one of its own lines. Backticks that pair
 * up within a line, or with a quote as in MSVC's names, belong to a name. */
static struct str without_backticks(struct str line) {
    struct str rest = line;
    while (str_strip_prefix(&rest, "`") || str_strip_suffix(&rest, "`"))
        continue;
    bool is_paired = rest.len < line.len && (str_find(rest, "`") || str_find(rest, "'"));
    return is_paired ? line : str_trim_end(rest);
}

/* Whether the line is only the start of `lead_in`. Blanks do not count. */
static bool is_start_of(struct str line, const char *lead_in) {
    enum { LEAST_TO_TELL = 4 };
    size_t matched = 0;
    for (size_t i = 0; i < line.len && *lead_in != '\0' && strcmp(lead_in, "*") != 0; i++) {
        if (is_blank(line.at[i]))
            continue;
        lead_in += strspn(lead_in, " ");
        if (line.at[i] != *lead_in++)
            return false;
        matched++;
    }
    return *lead_in != '\0' && matched >= LEAST_TO_TELL;
}

static bool take_with_plain_spaces(void *context, const struct line *line, struct error *err) {
    struct table_lines *r = context;
    struct line plain = *line;
    plain.text = without_backticks(line_with_plain_spaces(line->text, &r->text));
    for (size_t i = 0; line->unfinished && r->lead_ins && r->lead_ins[i]; i++)
        if (is_start_of(plain.text, r->lead_ins[i])) {
            trace_warn(r->trace, WARN_TRUNCATED, line->number, "the file ends inside this line");
            return true;
        }
    return r->take(r->context, &plain, err);
}

void table_read_lines(struct source *src, struct trace *trace, const char *const *lead_ins,
                      line_taker *take, void *context) {
    struct table_lines r = {trace, lead_ins, take, context};
    trace->place_unit = PLACE_LINE;
    lines_read(src, take_with_plain_spaces, &r, trace->err);
    vec_free(&r.text);
}

void table_read(struct source *src, struct trace *trace, const char *const *lead_ins,
                line_taker *take, void *context) {
    trace->is_table = true;
    table_read_lines(src, trace, lead_ins, take, context);
    if (trace->summaries.len == 0)
        error_set_kind(trace->err, ERROR_NO_DATA, "it holds no rows of such a profiler's table");
}

void table_note_several(struct trace *trace, size_t profiles) {
    if (profiles > 1)
        origin_notice(trace->origins.at, "profiles",
                      "The file holds %zu profiles, which are added up.", profiles);
}

void table_add_gap(struct trace *trace, enum scope scope, double nanoseconds) {
    struct site site = {.scope = scope};
    site_name(trace, &site, str_of("..."));
    struct measures measures = {0};
    measures_set(&measures, MEASURE_TOTAL,
                 llround(fmin(fmax(nanoseconds, 0), (double)DECIMAL_LIMIT)));
    trace_add_summary(trace, &site, measures);
}

bool table_find_heading(struct str text, const char *heading, struct buf *prefix) {
    const char *at = str_find(text, heading);
    if (at) {
        prefix->len = 0;
        buf_add(prefix, str_range(text.at, at));
    }
    return at != NULL;
}

/* Their producers group no digits, so a lone comma is the locale's decimal mark. */
bool table_read_number(struct str text, int scale, int64_t *out) {
    enum decimal_mark mark = str_find(text, ",") ? MARK_COMMA : MARK_POINT;
    return numeral_read(text, mark, scale, out) && *out >= 0;
}

bool table_take_number(struct str *row, int scale, int64_t *out) {
    return table_read_number(str_take_last_word(row), scale, out);
}

bool table_take_count(struct str *row, int64_t *out) {
    return numeral_read_count(str_take_last_word(row), MARK_UNKNOWN, out);
}

bool table_agrees(double nanoseconds, double other) {
    return fabs(nanoseconds - other) <= 1 + other / 1000;
}

bool table_is_rule(struct str text, char c) {
    for (size_t i = 0; i < text.len; i++)
        if (text.at[i] != c && !is_blank(text.at[i]))
            return false;
    return str_trim(text).len > 0;
}

void table_reject(struct trace *trace, const struct line *line, struct str row, size_t numbers) {
    size_t found = 0;
    int64_t number;
    for (struct str rest = row, word; (word = str_take_word(&rest)).len > 0;)
        found += numeral_read(word, MARK_POINT, 0, &number);
    if (line->unfinished)
        trace_warn(trace, WARN_TRUNCATED, line->number, "the table ends inside this line");
    else if (found >= numbers)
        trace_warn(trace, WARN_BAD_EVENT, line->number, "skipped a damaged row: %.*s",
                   STR_BRIEF(row));
}
