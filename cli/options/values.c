#include "cli/options/values.h"

#include <math.h>

#include "base/regex.h"
#include "formats/format.h"
#include "parser/registry.h"
#include "stats/report/columns.h"
#include "trace/keys.h"

bool parse_unit(const char *name, enum scale *out, struct error *err) {
    return scale_from_unit(str_of(name), out) ||
           error_set(err, "'%s' is not one of s, ms, us, ns", name);
}

bool parse_time(const char *text, int64_t *out, struct error *err) {
    return (duration_parse(str_of(text), out) && *out >= 0) ||
           error_set(err, "'%s' is not a time with its unit, such as 1.5s or 20ms", text);
}

bool parse_real(const char *text, double least, double most, double *out, struct error *err) {
    char *end;
    *out = strtod(text, &end);
    bool is_number = end > text && (*end == '\0' || strcmp(end, "%") == 0) && isfinite(*out);
    if (is_number && *out >= least && *out <= most)
        return true;
    return isfinite(most) ? error_set(err, "'%s' is not a number from %g to %g", text, least, most)
                          : error_set(err, "'%s' is not a number of %g or more", text, least);
}

static bool parse_count(const char *text, uint32_t least, uint32_t *out, struct error *err) {
    int64_t count;
    if (!decimal_count(str_of(text), &count) || count < least || count > UINT32_MAX)
        return error_set(err, "'%s' is not a whole number of %u or more", text, (unsigned)least);
    *out = (uint32_t)count;
    return true;
}

const struct column *take_column(struct str *list, const struct column_set *set,
                                 struct error *err) {
    struct str name = str_trim(str_split(list, ','));
    str_strip_prefix(&name, "+");
    if (!column_find(set, name) && key_check_name(name, &(struct error){0})) {
        error_set(err, "'%.*s' is a key, not a column; add it to --by", STR_BRIEF(name));
        return NULL;
    }
    return column_require(set, name, err);
}

/* Declares the `parse` of a value_type; few of them use all its parameters. */
#define PARSER(name)                                                             \
    static bool name(const char *text, MAYBE_UNUSED const struct value_use *use, \
                     MAYBE_UNUSED union value *out, struct error *err)

PARSER(read_regex) {
    struct regex *pattern = regex_compile(text, err);
    regex_free(pattern);
    return !failed(err);
}

PARSER(read_condition) {
    struct str pattern = str_of(text), key = str_split(&pattern, '=');
    if (!pattern.at)
        return error_set(err, "'%s' is not KEY=REGEX or KEY!=REGEX", text);
    str_strip_suffix(&key, "!");
    return key_check_name(key, err) && read_regex(pattern.at, use, out, err);
}

PARSER(read_count) {
    return parse_count(text, 0, &out->count, err);
}

PARSER(read_positive) {
    return parse_count(text, 1, &out->count, err);
}

PARSER(read_percent) {
    return parse_real(text, 0, 100, &out->real, err);
}

PARSER(read_amount) {
    return parse_real(text, 0, INFINITY, &out->real, err);
}

PARSER(read_probability) {
    return parse_real(text, 0, 1, &out->real, err);
}

PARSER(read_time) {
    return parse_time(text, &out->time, err);
}

PARSER(read_duration) {
    return parse_time(text, &out->time, err) &&
           (out->time > 0 || error_set(err, "'%s' is less than a nanosecond", text));
}

PARSER(read_unit) {
    return parse_unit(text, &out->unit, err);
}

PARSER(read_word) {
    struct buf valid = {0};
    bool is_found = false;
    for (struct str rest = str_of(use->synopsis); rest.at;) {
        struct str word = str_split(&rest, '|');
        is_found |= str_is(word, text);
        buf_list(&valid, word);
    }
    if (!is_found)
        error_set(err, "'%s' is not one of %s", text, buf_cstr(&valid));
    vec_free(&valid);
    return is_found;
}

PARSER(read_rate) {
    static const char prefixes[] = "kMGTP";
    char *end;
    out->real = strtod(text, &end);
    const char *prefix = *end != '\0' ? strchr(prefixes, *end) : NULL;
    if (prefix)
        out->real *= pow(1000, (double)(prefix - prefixes + 1));
    bool is_whole = end > text && end[prefix != NULL] == '\0';
    return (is_whole && out->real >= 1 && isfinite(out->real)) ||
           error_set(err, "'%s' is no rate such as 200G or 1.5P", text);
}

PARSER(read_keys) {
    const char *const *own = use->command->own_keys;
    size_t index;
    for (struct str rest = str_of(text); rest.at && !failed(err);) {
        struct str name = str_trim(str_split(&rest, ','));
        if (own)
            names_choose((struct names){own, sizeof *own, UP_TO_NULL}, "key", name, &index, err);
        else
            key_check_name(name, err);
    }
    return !failed(err);
}

PARSER(read_columns) {
    for (struct str rest = str_of(text); rest.at;)
        if (!take_column(&rest, use->command->columns, err))
            return false;
    return true;
}

PARSER(read_sort) {
    return key_check_name(str_of(text), &(struct error){0}) ||
           column_require(use->command->columns, str_of(text), err);
}

PARSER(read_scopes) {
    return scopes_from_list(str_of(text), &out->set, err);
}

PARSER(read_warnings) {
    return names_choose_several(WARNING_NAMES, str_of(text), &out->set, err);
}

PARSER(read_format) {
    if (!names_choose(FORMAT_NAMES, "format", str_of(text), &out->index, err))
        return false;
    return !formats[out->index].needs_stacks || use->command->has_stacks ||
           error_set(err, "the result of %s cannot be written as %s", use->command->name, text);
}

PARSER(read_input_format) {
    return reader_named(text, err) != NULL;
}

#define SUGGESTER(name) static void name(struct buf *out, MAYBE_UNUSED const struct value_use *use)

static void add_names(struct buf *out, struct names names) {
    for (size_t i = 0; names_at(names, i); i++)
        buf_printf(out, "%s ", names_at(names, i));
}

SUGGESTER(suggest_files) {
    buf_puts(out, "FILE"); /* the completions know this word */
}

SUGGESTER(suggest_words) {
    for (struct str rest = str_of(use->synopsis); rest.at;) {
        buf_add(out, str_split(&rest, '|'));
        buf_putc(out, ' ');
    }
}

SUGGESTER(suggest_keys) {
    add_names(out, NAMES_OF_ROWS(key_infos, KEY_FIRST_ARG));
}

SUGGESTER(suggest_columns) {
    add_names(out, column_names(use->command->columns));
}

static void suggest_metrics(struct buf *out, MAYBE_UNUSED const struct value_use *use) {
    for (const struct column *column = report_columns.all; column->get; column++)
        if (column_adds_up(column))
            buf_printf(out, "%s ", column->heading.name);
}

static bool read_metric(const char *text, const struct value_use *use,
                        MAYBE_UNUSED union value *out, struct error *err) {
    const struct column *column = column_find(&report_columns, str_of(text));
    if (column && column_adds_up(column))
        return true;
    struct buf names = {0};
    suggest_metrics(&names, use);
    error_set(err, "'%s' is no column that adds up; those are %.*s", text, (int)names.len - 1,
              names.at);
    vec_free(&names);
    return false;
}

SUGGESTER(suggest_scopes) {
    add_names(out, NAMES_IN_ARRAY(scope_names, ARRAY_LEN(scope_names)));
}

SUGGESTER(suggest_warnings) {
    add_names(out, WARNING_NAMES);
}

SUGGESTER(suggest_formats) {
    add_names(out, FORMAT_NAMES);
}

SUGGESTER(suggest_input_formats) {
    const char *name, *help;
    for (size_t i = 0; (name = format_name(i, &help)); i++)
        buf_printf(out, "%s ", name);
}

const struct value_type file_value = {NULL, suggest_files};
const struct value_type regex_value = {read_regex};
const struct value_type condition_value = {read_condition};
const struct value_type count_value = {read_count, .is_number = true};
const struct value_type positive_value = {read_positive, .is_number = true};
const struct value_type percent_value = {read_percent, .is_number = true};
const struct value_type amount_value = {read_amount, .is_number = true};
const struct value_type probability_value = {read_probability, .is_number = true};
const struct value_type time_value = {read_time};
const struct value_type duration_value = {read_duration};
const struct value_type unit_value = {read_unit, suggest_words};
const struct value_type text_value = {NULL};
const struct value_type rate_value = {read_rate};
const struct value_type metric_value = {read_metric, suggest_metrics};
const struct value_type word_value = {read_word, suggest_words};
const struct value_type keys_value = {read_keys, suggest_keys};
const struct value_type columns_value = {read_columns, suggest_columns};
const struct value_type sort_value = {read_sort, suggest_columns};
const struct value_type scopes_value = {read_scopes, suggest_scopes};
const struct value_type warnings_value = {read_warnings, suggest_warnings};
const struct value_type format_value = {read_format, suggest_formats};
const struct value_type input_format_value = {read_input_format, suggest_input_formats};
