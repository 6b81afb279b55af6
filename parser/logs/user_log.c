#include "parser/logs/user_log.h"

#include "base/utf8.h"
#include "parser/io/lines.h"
#include "parser/logs/clock.h"
#include "parser/logs/patterns.h"
#include "parser/logs/timelines.h"

struct user_log {
    struct trace *trace;
    const struct log_patterns *config;
    struct pattern patterns[PATTERN_COUNT];
    struct interner arg_names;
    struct log_numbers numbers;
    struct buf first_line, mended, plain;
    uint64_t line, matched_lines;
    bool matched; /* by a pattern other than `run` */

    bool has_time;
    int64_t latest_time;
    struct {
        bool has_time;
        int64_t first, last;
    } run, run_before; /* as the log has their times */
    int64_t clock_shift;

    struct timelines timelines;
    span_list untimed; /* laid end to end */
    bool has_spans;
    uint64_t first_row; /* its line */
};

/* If a run starts in the first half of the one before, the clock was reset: it goes after that. */
static void follow_clock(struct user_log *r, int64_t time, int64_t end) {
    if (!r->run.has_time) {
        if (r->run_before.has_time && time < r->run_before.first / 2 + r->latest_time / 2 &&
            __builtin_add_overflow(r->clock_shift, r->run_before.last - MIN(time, 0),
                                   &r->clock_shift))
            error_set(r->trace->err, "the runs together last longer than can be counted");
        r->run.has_time = true;
        r->run.first = r->run.last = time;
    }
    r->run.last = MAX(r->run.last, MIN(end, DECIMAL_LIMIT - 1));
    r->latest_time = time;
    r->has_time = true;
}

/* Takes the "ms" off "1.5 ms". */
static bool take_own_unit(struct str *number, enum scale *scale) {
    struct str unit = *number, digits = take_numeral(&unit);
    if (!scale_from_unit(unit, scale))
        return false;
    *number = digits;
    return true;
}

/* These return NULL, or what is wrong with the line. */

static const char *read_number(struct user_log *r, const struct pattern *p, enum group group,
                               int64_t *out) {
    struct str text = str_trim(pattern_group(p, group)), unit = pattern_group(p, GROUP_UNIT);
    enum scale scale = r->config->unit;
    bool has_own_unit = take_own_unit(&text, &scale);
    if (!has_own_unit && unit.len > 0 && !scale_from_unit(unit, &scale))
        return "its unit is not s, ms, us or ns";
    if (!numbers_read(&r->numbers, text, scale, r->line, out))
        return "it has a time or duration that cannot be read";
    if (!has_own_unit && unit.len == 0 && !r->config->has_unit)
        error_set(r->trace->err,
                  "'%.*s' has no unit; add `unit:` under `log:` in the configuration",
                  STR_BRIEF(text));
    return NULL;
}

/* `near` is a time that it is close to, or NULL. */
static const char *read_moment(struct user_log *r, const struct pattern *p, enum group group,
                               const int64_t *near, int64_t *out) {
    return clock_parse(pattern_group(p, group), near, out) ? NULL : read_number(r, p, group, out);
}

static const char *read_duration(struct user_log *r, const struct pattern *p, struct span *span) {
    if (pattern_group(p, GROUP_DURATION).at || !pattern_group(p, GROUP_TIME).at)
        return read_number(r, p, GROUP_DURATION, &span->duration);
    int64_t end = span->start;
    const char *fault = read_moment(r, p, GROUP_END, &span->start, &end);
    span->duration = end - span->start;
    return span->duration < DECIMAL_LIMIT ? fault : "its time is out of range";
}

static const char *read_times(struct user_log *r, const struct pattern *p, enum pattern_kind kind,
                              struct span *span) {
    bool is_timed = kind != PATTERN_SPAN || pattern_group(p, GROUP_TIME).at;
    const char *fault = NULL;
    if (is_timed)
        fault = read_moment(r, p, GROUP_TIME, r->has_time ? &r->latest_time : NULL, &span->start);
    if (!fault && kind == PATTERN_SPAN)
        fault = read_duration(r, p, span);
    if (fault)
        return fault;
    if (span->duration < 0)
        return "its duration is negative";
    if (!is_timed) {
        int64_t end = r->untimed.len > 0 ? span_end(&vec_last(&r->untimed)) : 0;
        if (!span_shift(span, end))
            error_set(r->trace->err, "the durations add up to more than can be counted");
        return NULL;
    }
    bool time_is_end = r->config->time_is_end && pattern_group(p, GROUP_DURATION).at;
    int64_t to_start = time_is_end ? -span->duration : 0;
    follow_clock(r, span->start, span_end(span) + to_start);
    return span_shift(span, to_start) && span_shift(span, r->clock_shift)
               ? NULL
               : "its time is out of range";
}

static const char *read_measures(struct user_log *r, const struct pattern *p,
                                 struct measures *measures) {
    static const struct {
        enum group group;
        enum measure measure;
    } times[] = {{GROUP_TOTAL, MEASURE_TOTAL},
                 {GROUP_SELF, MEASURE_SELF},
                 {GROUP_MIN, MEASURE_MIN},
                 {GROUP_MAX, MEASURE_MAX}};
    int64_t value;
    for (size_t i = 0; i < ARRAY_LEN(times); i++) {
        if (times[i].group != GROUP_TOTAL && pattern_group(p, times[i].group).len == 0)
            continue;
        const char *fault = read_number(r, p, times[i].group, &value);
        if (fault || value < 0)
            return fault ? fault : "it has a negative time";
        measures_set(measures, times[i].measure, value);
    }
    struct str calls = str_trim(pattern_group(p, GROUP_CALLS));
    if (calls.len == 0)
        return NULL;
    if (!numeral_read_count(calls, r->config->decimal_mark, &value))
        return "its count is not a whole number";
    measures_set(measures, MEASURE_CALLS, value);
    return NULL;
}

static uint32_t find_site(struct user_log *r, const struct pattern *p, enum pattern_kind kind) {
    static const enum role roles[PATTERN_COUNT] = {[PATTERN_PUSH] = ROLE_PUSH,
                                                   [PATTERN_POP] = ROLE_POP,
                                                   [PATTERN_SPAN] = ROLE_SPAN,
                                                   [PATTERN_ROW] = ROLE_SPAN};
    struct site site = {.role = roles[kind]};
    uint32_t identity[KEY_COUNT + 1] = {[KEY_COUNT] = kind};
    for (enum key key = 0; key < KEY_COUNT; key++) {
        struct str text = pattern_text(p, p->key[key]);
        identity[key] = text.len > 0 ? trace_string(r->trace, text) : 0;
        site.amends_push |=
            kind == PATTERN_POP && text.len > 0 && key != KEY_OP && key != KEY_THREAD;
    }
    uint32_t index;
    struct site *added = trace_find_site(r->trace, SITES_OF_READER, BYTES_OF(identity), &index);
    if (added) {
        for (enum key key = 0; key < KEY_COUNT; key++)
            site_set_key(r->trace, &site, key, identity[key]);
        struct str op = trace_text(r->trace, site.op);
        site_name(r->trace, &site, op.at || kind == PATTERN_POP ? op : str_of("(unnamed)"));
        site.track = trace_track(r->trace, site.thread, SCOPE_HOST, false);
        *added = site;
    }
    return index;
}

static const char *take_span(struct user_log *r, const struct pattern *p, enum pattern_kind kind) {
    struct span span = {.place = r->line};
    const char *fault = read_times(r, p, kind, &span);
    if (fault)
        return fault;
    span.site = find_site(r, p, kind);
    if (pattern_group(p, GROUP_TIME).at)
        timelines_add(&r->timelines, span);
    else
        vec_push(&r->untimed, span);
    r->has_spans = true;
    return NULL;
}

static const char *take_row(struct user_log *r, const struct pattern *p) {
    struct measures measures = {0};
    const char *fault = read_measures(r, p, &measures);
    if (fault)
        return fault;
    struct summary *row = trace_add_summary_at(r->trace, find_site(r, p, PATTERN_ROW), measures);
    row->run = (uint32_t)r->trace->run_places.len;
    if (r->first_row == 0)
        r->first_row = r->line;
    return NULL;
}

static void begin_run(struct user_log *r) {
    vec_push(&r->trace->run_places, r->line);
    if (r->run.has_time)
        r->run_before = r->run;
    r->run.has_time = false;
}

/* Returns whether any pattern matched. */
static bool take_text(struct user_log *r, struct str text) {
    bool begins_run = pattern_find(&r->patterns[PATTERN_RUN], text, r->trace->err);
    if (begins_run)
        begin_run(r);
    for (enum pattern_kind kind = 0; kind < PATTERN_RUN; kind++) {
        struct pattern *p = &r->patterns[kind];
        if (!pattern_find(p, text, r->trace->err))
            continue;
        r->matched = true;
        const char *fault = kind == PATTERN_ROW ? take_row(r, p) : take_span(r, p, kind);
        if (fault)
            trace_warn(r->trace, WARN_BAD_EVENT, r->line, "skipped a line, as %s: %.*s", fault,
                       STR_BRIEF(text));
        return true;
    }
    return begins_run;
}

static bool take_line(void *context, const struct line *line, struct error *err) {
    struct user_log *r = context;
    struct str text = line->text;
    if (!utf8_is_valid(text)) { /* no pattern would match across a bad byte */
        r->mended.len = 0;
        utf8_add_valid(&r->mended, text);
        text = buf_str(&r->mended);
    }
    if (r->first_line.len == 0)
        buf_add(&r->first_line, text);
    if (line->follows_loss)
        timelines_note_loss(&r->timelines);
    r->line = line->number;
    bool is_taken = take_text(r, text);
    if (!is_taken && str_find(text, NO_BREAK_SPACE))
        is_taken = take_text(r, line_with_plain_spaces(text, &r->plain));
    r->matched_lines += is_taken;
    return !failed(err);
}

/* A table in a log that has spans too is most likely their sum. */
static void settle_rows(struct user_log *r) {
    struct trace *trace = r->trace;
    if (trace->summaries.len == 0)
        return;
    if (r->has_spans) {
        trace_warn(trace, WARN_BAD_EVENT, r->first_row,
                   "left out %zu rows of a table, as the log has spans too, which they may repeat",
                   trace->summaries.len);
        trace->summaries.len = 0;
    } else {
        trace->is_table = true;
        trace->origins.at[0].runs = (uint32_t)trace->run_places.len;
    }
}

static void refuse(const struct user_log *r) {
    if (r->first_line.len == 0)
        error_set_kind(r->trace->err, ERROR_UNRECOGNISED, "it holds no text");
    else
        error_set_kind(r->trace->err, ERROR_UNRECOGNISED,
                       "no line matches the configuration's patterns; the first is: %.*s",
                       STR_BRIEF(buf_str(&r->first_line)));
}

static void read_log(struct source *src, const struct read_options *options, struct trace *trace) {
    struct user_log r = {.trace = trace,
                         .config = options->patterns,
                         .numbers.stated = options->patterns->decimal_mark,
                         .timelines.trace = trace};
    for (enum pattern_kind kind = 0; kind < PATTERN_COUNT; kind++)
        pattern_init(&r.patterns[kind], r.config->of[kind], kind, trace->request, &r.arg_names);
    trace->place_unit = PLACE_LINE;
    if (lines_read(src, take_line, &r, trace->err) && !r.matched)
        refuse(&r);
    numbers_finish(&r.numbers, trace);
    timelines_finish(&r.timelines);
    uint32_t track = trace_track(trace, 0, SCOPE_HOST, true);
    trace->tracks.at[track].spans = r.untimed;
    vec_each (each, &trace->tracks)
        each->flat |= r.config->is_flat;
    settle_rows(&r);
    trace->origins.at->lines = r.line;
    trace->origins.at->matched_lines = r.matched_lines;
    origin_note_list(trace->origins.at, FACT_DETAIL, "args", &r.arg_names);

    for (enum pattern_kind kind = 0; kind < PATTERN_COUNT; kind++)
        pattern_free(&r.patterns[kind]);
    intern_free(&r.arg_names);
    vec_free(&r.first_line);
    vec_free(&r.mended);
    vec_free(&r.plain);
}

const struct reader user_log_reader = {"log", "a log read by the configuration's patterns",
                                       .read = read_log};
