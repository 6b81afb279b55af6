#include "cli/options.h"

#include <math.h>

#include "base/utf8.h"
#include "stats/samples.h"

/* The index of `word` among `count` names. -1, with an error that lists them, if it is not there.
 */
static int choose(struct str word, const char *const *names, int count, struct error *err) {
    for (int i = 0; i < count; i++)
        if (str_is(word, names[i]))
            return i;
    struct buf valid = {0};
    for (int i = 0; i < count; i++)
        buf_list(&valid, str_of(names[i]));
    error_set(err, "'%.*s' is not one of %s", STR_BRIEF(word), buf_cstr(&valid));
    vec_free(&valid);
    return -1;
}

/* A bit for each name in a list with commas. */
static bool choose_several(const char *list, const char *const *names, int count, uint32_t *out,
                           struct error *err) {
    for (struct str rest = str_of(list); rest.at;) {
        int index = choose(str_trim(str_split(&rest, ',')), names, count, err);
        if (index < 0)
            return false;
        *out |= BIT(index);
    }
    return true;
}

bool parse_scopes(const char *list, uint32_t *out, struct error *err) {
    const char *names[SCOPE_COUNT + 1] = {[SCOPE_COUNT] = "all"};
    memcpy(names, scope_names, sizeof scope_names);
    bool ok = choose_several(list, names, SCOPE_COUNT + 1, out, err);
    *out = MIN(*out, ALL_SCOPES);
    return ok;
}

bool parse_unit(const char *name, enum scale *out, struct error *err) {
    return scale_from_unit(str_of(name), out) ||
           error_set(err, "'%s' is not one of s, ms, us, ns", name);
}

bool parse_real(const char *text, double least, double most, double *out, struct error *err) {
    char *end;
    *out = strtod(text, &end);
    if (end > text && (!*end || strcmp(end, "%") == 0) && isfinite(*out) && *out >= least &&
        *out <= most)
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

bool parse_time(const char *text, int64_t *out, struct error *err) {
    return (duration_parse(str_of(text), out) && *out >= 0) ||
           error_set(err, "'%s' is not a time with its unit, such as 1.5s or 20ms", text);
}

/* An option that is given again adds an alternative, as with grep -e. */
static bool add_alternative(struct regex **pattern, const char *text, struct error *err) {
    struct regex *added = regex_compile(text, err);
    if (added && *pattern) {
        struct buf either = {0};
        buf_printf(&either, "(?|(?:%s)|(?:%s))", regex_pattern(*pattern), text);
        regex_free(added);
        added = regex_compile(buf_cstr(&either), err);
        vec_free(&either);
    }
    regex_free(*pattern);
    *pattern = added;
    return added != NULL;
}

static bool add_filter(struct settings *s, enum key key, const char *text, bool excludes,
                       struct error *err) {
    struct regex *pattern = regex_compile(text, err);
    if (pattern)
        vec_push(&s->query.filters, (struct filter){key, pattern, excludes});
    return pattern != NULL;
}

/* Each option has one of these. Those that cannot fail have no use for `err`. */
#define HANDLER(name)                                                               \
    static bool name(struct settings *s, __attribute__((unused)) const char *value, \
                     __attribute__((unused)) struct error *err)

HANDLER(set_by) {
    s->query.by.len = 0;
    uint32_t seen = 0;
    for (struct str rest = str_of(value); rest.at;) {
        struct str name = str_trim(str_split(&rest, ','));
        enum key key;
        if (!utf8_is_valid(name))
            return error_set(err, "a key is not valid UTF-8");
        if (!request_add_key(&s->query.request, name, &key, err))
            return false;
        if (!(seen & BIT(key)))
            vec_push(&s->query.by, key);
        seen |= BIT(key);
    }
    return true;
}

HANDLER(set_columns) {
    struct str rest = str_of(value);
    if (!str_strip_prefix(&rest, "+")) {
        s->view.default_columns = false;
        s->view.columns.len = 0;
    }
    while (rest.at) {
        struct str name = str_trim(str_split(&rest, ','));
        str_strip_prefix(&name, "+");
        const struct column *column =
            column_require(s->view.is_diff ? diff_columns : report_columns, name, err);
        if (!column)
            return false;
        vec_push(&s->view.columns, column);
    }
    return true;
}

HANDLER(set_focus) {
    if (s->focus_filter != 0)
        return add_alternative(&s->query.filters.at[s->focus_filter - 1].pattern, value, err);
    s->focus_filter = s->query.filters.len + 1;
    return add_filter(s, KEY_OP, value, false, err);
}

HANDLER(set_exclude) {
    return add_filter(s, KEY_OP, value, true, err);
}

HANDLER(set_where) {
    struct str pattern = str_of(value), name = str_split(&pattern, '=');
    enum key key;
    if (!pattern.at)
        return error_set(err, "'%s' is not KEY=REGEX", value);
    return request_add_key(&s->query.request, name, &key, err) &&
           add_filter(s, key, pattern.at, false, err);
}

HANDLER(set_under) {
    return add_alternative(&s->query.under, value, err);
}

HANDLER(set_run_marker) {
    return add_alternative(&s->query.run_marker, value, err);
}

HANDLER(set_from) {
    return s->query.has_from = parse_time(value, &s->query.from, err);
}

HANDLER(set_to) {
    return s->query.has_to = parse_time(value, &s->query.to, err);
}

HANDLER(set_scope) {
    return parse_scopes(value, &s->query.scopes, err);
}

HANDLER(set_warmup) {
    return s->style.warmup_given = parse_count(value, 0, &s->query.warmup, err);
}

HANDLER(set_per_run) {
    static const char *const names[] = {"mean", "median", "quartile"};
    static run_combiner *const combiners[] = {samples_mean, samples_median, samples_inner_mean};
    int index = choose(str_of(value), names, ARRAY_LEN(names), err);
    s->view.per_run = index >= 0 ? combiners[index] : NULL;
    s->view.per_run_name = value;
    return index >= 0;
}

HANDLER(set_sort) {
    s->sort = value;
    return true;
}

HANDLER(set_reverse) {
    return s->view.reverse = true;
}

HANDLER(set_min_percent) {
    return parse_real(value, 0, 100, &s->view.min_percent, err);
}

HANDLER(set_top) {
    return s->top_given = parse_count(value, 0, &s->view.top, err);
}

HANDLER(set_unit) {
    return s->style.has_unit = parse_unit(value, &s->style.unit, err);
}

HANDLER(set_format) {
    return (s->format = format_named(value, err)) != NULL;
}

HANDLER(set_output) {
    s->output = strcmp(value, "-") == 0 ? NULL : value;
    return true;
}

HANDLER(set_metric) {
    int index = choose(str_of(value), (const char *const[]){"self", "total"}, 2, err);
    s->view.rules.metric = index == 1 ? MEASURE_TOTAL : MEASURE_SELF;
    return index >= 0;
}

HANDLER(set_alpha) {
    return parse_real(value, 0, 1, &s->view.rules.alpha, err);
}

HANDLER(set_threshold) {
    return parse_real(value, 0, INFINITY, &s->view.rules.threshold, err);
}

HANDLER(set_gate) {
    return s->gate = true;
}

HANDLER(set_gate_min_percent) {
    return parse_real(value, 0, 100, &s->gate_min_percent, err);
}

HANDLER(set_strict) {
    s->strict |= value ? 0 : BIT(WARN_COUNT) - 1;
    return !value || choose_several(value, warning_names, WARN_COUNT, &s->strict, err);
}

HANDLER(set_input_format) {
    s->query.request.format = value;
    return reader_named(value, err) != NULL;
}

HANDLER(set_compile_log) {
    s->compile_log = value;
    return true;
}

HANDLER(set_config) {
    s->config = value;
    return true;
}

HANDLER(set_jobs) {
    return parse_count(value, 1, &s->query.request.tuning.threads, err);
}

HANDLER(set_quiet) {
    return s->quiet = true;
}

HANDLER(set_colour) {
    int index = choose(str_of(value), (const char *const[]){"auto", "always", "never"}, 3, err);
    s->colour = (enum when)MAX(index, 0);
    return index >= 0;
}

HANDLER(set_help) {
    return s->wants_help = true;
}

HANDLER(set_version) {
    return s->wants_version = true;
}

enum {
    REPORT = BIT(COMMAND_REPORT),
    DIFF = BIT(COMMAND_DIFF),
    CHECK = BIT(COMMAND_CHECK),
    TABLES = REPORT | DIFF,
    SELECTING = TABLES | CHECK,
    ALL = BIT(COMMAND_COUNT) - 1,
};

/* clang-format off */
const struct cli_option cli_options[] = {
    {'b', "by", "KEY,...", "group by these keys (op)", TABLES, set_by, .words = WORDS_KEYS},
    {'s', "sort", "COLUMN", "largest first (self; in a diff, change), or a key",
     TABLES, set_sort, .words = WORDS_COLUMNS},
    {0, "reverse", NULL, "sort the other way", TABLES, set_reverse},
    {'c', "columns", "LIST", "choose columns; +LIST adds to the usual ones",
     TABLES, set_columns, .words = WORDS_COLUMNS},
    {'n', "top", "N", "show N rows a level (30 in text); 0 shows all", TABLES, set_top, RECORD_NUMBER},
    {'m', "min-percent", "P", "hide rows under P percent", TABLES, set_min_percent, RECORD_NUMBER},

    {'f', "focus", "REGEX", "keep spans whose op matches", SELECTING, set_focus, RECORD_EACH},
    {'x', "exclude", "REGEX", "drop spans whose op matches", SELECTING, set_exclude, RECORD_EACH},
    {0, "where", "KEY=REGEX", "keep spans whose KEY matches", SELECTING, set_where, RECORD_EACH},
    {0, "under", "REGEX", "keep spans in an op that matches, and that op",
     SELECTING, set_under, RECORD_EACH},
    {0, "from", "TIME", "keep spans that start from then on (1.5s, 20ms)",
     SELECTING, set_from, RECORD_TEXT},
    {0, "to", "TIME", "keep spans that start before then", SELECTING, set_to, RECORD_TEXT},
    {0, "scope", "NAME,...", "host, device, python, async, other or all",
     SELECTING, set_scope, RECORD_EACH, WORDS_SCOPES},
    {'w', "warmup", "N", "leave out the first N runs of each file",
     SELECTING, set_warmup, RECORD_NUMBER},
    {0, "per-run", "mean|median|quartile", "give count, total and self per run",
     REPORT | CHECK, set_per_run, RECORD_TEXT, WORDS_LISTED},
    {0, "run-marker", "REGEX", "the op whose spans mark the runs", ALL, set_run_marker, RECORD_EACH},

    {0, "metric", "self|total", "the time to compare (self)", DIFF, set_metric, RECORD_TEXT, WORDS_LISTED},
    {0, "threshold", "P", "the least change that counts, in percent (5)",
     DIFF, set_threshold, RECORD_NUMBER},
    {0, "alpha", "P", "a change counts if p is below this (0.01)", DIFF, set_alpha, RECORD_NUMBER},
    {0, "gate", NULL, "exit 1 if anything that matters got slower", DIFF, set_gate},
    {0, "gate-min-percent", "P", "the gate ignores rows under this share (1)",
     DIFF, set_gate_min_percent, RECORD_NUMBER},

    {'u', "unit", "s|ms|us|ns", "the unit of times, except in JSON",
     SELECTING, set_unit, .words = WORDS_LISTED},
    {0, "format", "NAME", "text, csv, json, markdown, folded or html",
     TABLES, set_format, .words = WORDS_FORMATS},
    {'o', "output", "FILE", "write to FILE, in the format of its extension",
     ALL, set_output, .words = WORDS_FILES},
    {0, "strict", "[KIND,...]", "exit 1 on any warning, or on these kinds",
     ALL, set_strict, .words = WORDS_WARNINGS},
    {0, "input-format", "NAME", "read as this format, whatever it looks like",
     ALL, set_input_format, RECORD_TEXT, WORDS_INPUT_FORMATS},
    {0, "compile-log", "FILE", "onnx-mlir's compile log, for simd, par and nnpa",
     ALL, set_compile_log, .words = WORDS_FILES},
    {0, "config", "FILE", "YAML with defaults, log patterns and budgets",
     ALL, set_config, .words = WORDS_FILES},
    {'j', "jobs", "N", "use N threads (one for each core)", ALL, set_jobs},
    {'q', "quiet", NULL, "print no warnings and no progress", ALL, set_quiet},
    {0, "color", "auto|always|never", "colour the text (auto: on a terminal)",
     ALL, set_colour, .words = WORDS_LISTED},
    {'h', "help", NULL, "show the options of a command", ALL, set_help},
    {0, "version", NULL, "show the version", ALL, set_version},
    {0},
};
/* clang-format on */
