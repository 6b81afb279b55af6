/* oneDNN's verbose log, which has a line for each call of a primitive:
 * onednn_verbose,[v1,][START,][primitive,]exec,ENGINE,PRIMITIVE,IMPLEMENTATION,PROPAGATION,TENSORS,
 * ATTRIBUTES,AUXILIARY,PROBLEM,MILLISECONDS */
#include "parser/tables/table.h"
#include "parser/tables/titles.h"
#include "trace/keys.h"

/* Between "exec" and the time. MKL-DNN names no engine, and its first releases no attributes. */
enum { USUAL_FIELDS = 8, LEAST_FIELDS = 6 };

struct verbose_log {
    struct trace *trace;
    uint32_t track;
    int64_t clock; /* where a call that has no start of its own is put */
    bool wants_implementation, has_version, has_isa;
    enum key implementation;
    size_t ukernels, graphs; /* lines that are no call of a primitive */
    struct buf scratch;
};

/* What follows the marker; STR_NULL if there is none. */
static struct str after_marker(struct str text) {
    const char *at = str_find(text, "_verbose,");
    if (!at)
        return STR_NULL;
    struct str before = str_range(text.at, at), rest = str_range(at, str_end(text));
    str_split(&rest, ',');
    return str_ends(before, "dnn") || str_ends(before, "dnnl") ? rest : STR_NULL;
}

/* "src:f32:a:blocked:abcd::f0", and in older releases "src_f32:a:blocked:abcd:f0". */
static struct str written_type(struct str tensor) {
    struct str role = str_split(&tensor, ':'), second = str_split(&tensor, ':');
    if (str_is(second, "undef") || (second.len > 1 && is_digit(str_end(second)[-1])))
        return second;
    const char *fp8 = str_find(role, "_f8_");
    return fp8 ? str_range(fp8 + 1, str_end(role)) : str_split_last(&role, '_');
}

static struct str type_of(struct str tensor) {
    struct str type = written_type(tensor);
    if (str_is(type, "s8"))
        return str_of("i8");
    return str_is(type, "s32") ? str_of("i32") : type;
}

static void set_types(struct verbose_log *r, struct site *site, struct str tensors) {
    r->scratch.len = 0;
    for (struct str tensor; (tensor = str_take_word(&tensors)).len > 0;) {
        struct str type = type_of(tensor);
        if (!str_is(type, "undef"))
            buf_list(&r->scratch, type);
    }
    if (r->scratch.len > 0)
        site_set(r->trace, site, KEY_DTYPE, buf_str(&r->scratch));
}

static void label(struct verbose_log *r, struct site *site, struct str fields) {
    struct trace *trace = r->trace;
    struct str problem = str_trim(str_split_last(&fields, ','));
    bool has_engine = str_starts(fields, "cpu") || str_starts(fields, "gpu");
    site_set(trace, site, KEY_DEVICE, has_engine ? str_split(&fields, ',') : str_of("cpu"));
    struct str primitive = str_split(&fields, ','), implementation = str_split(&fields, ',');
    struct str propagation = str_split(&fields, ',');
    site_name(trace, site, primitive);
    if (str_starts(propagation, "backward")) {
        r->scratch.len = 0;
        buf_add(&r->scratch, primitive);
        buf_putc(&r->scratch, '_');
        buf_add(&r->scratch, propagation);
        site_set(trace, site, KEY_OP, buf_str(&r->scratch));
    }
    site_set(trace, site, KEY_SHAPE, problem.len > 0 ? problem : STR_NULL);
    if (r->wants_implementation)
        site_set(trace, site, r->implementation, implementation);
    if (has_engine) /* MKL-DNN shows formats in place of types */
        set_types(r, site, str_split(&fields, ','));
    site->track = r->track;
}

static size_t count_fields(struct str text) {
    size_t count = 0;
    for (; text.at; count++)
        str_split(&text, ',');
    return count;
}

static bool is_all_digits(struct str text) {
    return str_take_digits(&text).len > 0 && text.len == 0;
}

/* In some locales the time has a decimal comma, and so seems to be one field more. */
static struct str take_time(struct str *fields) {
    struct str time = str_split_last(fields, ','), before = *fields;
    struct str whole = str_split_last(&before, ',');
    if (!is_all_digits(whole) || str_find(time, ".") || count_fields(before) < USUAL_FIELDS)
        return time;
    *fields = before;
    return str_range(whole.at, str_end(time));
}

static bool read_call(struct verbose_log *r, const struct line *line, struct str start,
                      struct str fields) {
    struct str time = take_time(&fields);
    struct span span = {r->clock, .place = line->number};
    if (line->unfinished && is_all_digits(time)) /* it may lack digits that matter */
        return false;
    if (count_fields(fields) < LEAST_FIELDS || after_marker(fields).at)
        return false;
    if (start.len > 0 && !table_read_number(start, SCALE_MS, &span.start))
        return false;
    if (!table_read_number(time, SCALE_MS, &span.duration) || !span_shift(&span, 0))
        return false;
    struct site *fresh = trace_find_site(r->trace, SITES_OF_READER, fields, &span.site);
    if (fresh)
        label(r, fresh, fields);
    r->clock = span_end(&span);
    vec_push(&r->trace->tracks.at[r->track].spans, span);
    return true;
}

static void read_info(struct verbose_log *r, struct str text) {
    struct origin *origin = r->trace->origins.at;
    if (!r->has_version && str_find(text, " (commit ")) {
        origin_note(origin, FACT_DETAIL, "library", text);
        r->has_version = true;
    } else if (!r->has_isa && str_strip_prefix(&text, "cpu,isa:")) {
        origin_note(origin, FACT_SETUP, "ISA", text);
        r->has_isa = true;
    }
}

static struct str take_start(struct str *text) {
    struct str start = {text->at, 0};
    while (text->len > 0 && is_digit(text->at[0]))
        start = str_range(start.at, str_end(str_split(text, ',')));
    return start;
}

static bool is_start_of_marker(struct str text) {
    static const char *const markers[] = {"onednn_verbose,", "dnnl_verbose,", "mkldnn_verbose,"};
    for (size_t i = 0; text.len > 0 && i < ARRAY_LEN(markers); i++)
        if (strncmp(markers[i], text.at, text.len) == 0)
            return true;
    return false;
}

static void warn_of_cut(struct verbose_log *r, const struct line *line) {
    trace_warn(r->trace, WARN_TRUNCATED, line->number, "the log ends inside this line");
}

static void reject_call(struct verbose_log *r, const struct line *line) {
    if (line->unfinished)
        warn_of_cut(r, line);
    else
        trace_warn(r->trace, WARN_BAD_EVENT, line->number, "skipped a damaged line: %.*s",
                   STR_BRIEF(line->text));
}

static bool take_line(void *context, const struct line *line, struct error *err) {
    struct verbose_log *r = context;
    struct str text = after_marker(line->text);
    if (!text.at) {
        if (line->unfinished && is_start_of_marker(line->text))
            warn_of_cut(r, line);
        return true;
    }
    if (text.len > 1 && text.at[0] == 'v' && is_digit(text.at[1]))
        str_split(&text, ',');
    struct str start = take_start(&text);
    str_strip_prefix(&text, "primitive,");
    if (str_strip_prefix(&text, "info,")) {
        read_info(r, text);
    } else if (str_strip_prefix(&text, "exec,")) {
        if (!read_call(r, line, start, text))
            reject_call(r, line);
    } else if (line->unfinished && (text.len == 0 || !str_find(text, ","))) {
        warn_of_cut(r, line);
    } else {
        r->ukernels += str_starts(text, "ukernel,exec,");
        r->graphs += str_starts(text, "graph,exec,");
    }
    return !failed(err);
}

static void read_log(struct source *src, MAYBE_UNUSED const struct read_options *options,
                     struct trace *trace) {
    struct verbose_log r = {trace, trace_track(trace, 0, SCOPE_HOST, true)};
    r.wants_implementation =
        request_find_key(trace->request, str_of(ARG_PREFIX "implementation"), &r.implementation);
    trace->place_unit = PLACE_LINE;
    lines_read(src, take_line, &r, trace->err);
    origin_note(trace->origins.at, FACT_DETAIL, "args", str_of("implementation"));
    if (r.ukernels > 0)
        origin_notice(trace->origins.at, "ukernel lines",
                      "The log's `ukernel` lines are left out: %zu of them. Each is a piece of an "
                      "op of the framework.",
                      r.ukernels);
    if (r.graphs > 0)
        origin_notice(trace->origins.at, "graph lines",
                      "The log's `graph` lines are left out: %zu of them. Most repeat primitives, "
                      "but an op that has no other line is missing here.",
                      r.graphs);
    if (trace->sites.len == 0)
        error_set_kind(trace->err, ERROR_NO_DATA,
                       "it holds no `exec` line of oneDNN; run with ONEDNN_VERBOSE=1");
    vec_free(&r.scratch);
}

static bool is_own_line(struct str text) {
    return after_marker(text).at != NULL;
}

/* The library's other lines are mere chatter in the log of another profiler. */
static const char *find_call(struct str text) {
    static const char *const phrases[] = {"verbose,", ",exec,", NULL};
    for (struct str line; (line = take_line_mentioning(&text, phrases)).at;)
        if (is_own_line(line))
            return line.at;
    return NULL;
}

const struct reader onednn_reader = {"onednn", "oneDNN's verbose log", .find_sign = find_call,
                                     .is_own_line = is_own_line, .read = read_log};
