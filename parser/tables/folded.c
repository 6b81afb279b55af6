/* Folded stacks: on each line the frames from the top down, parted by ';', and then a weight. Each
 * distinct start of a stack becomes a row. */
#include <inttypes.h>
#include <math.h>

#include "parser/tables/table.h"

struct stack_sums {
    int64_t self, total;
    bool is_recursive; /* its last frame is also further up */
};

struct stacks {
    struct trace *trace;
    int64_t sample_time;
    VEC(struct stack_sums) sums; /* by path */
    VEC(uint64_t) last_seen;     /* by frame: the line */
    int64_t all;
};

/* Takes the weight off a line. Some tools write fractions. */
static bool take_weight(struct str *line, struct str *whole, struct str *fraction) {
    *whole = str_take_last_digits(line);
    *fraction = STR_NULL;
    if (str_strip_suffix(line, ".")) {
        *fraction = str_range(str_end(*line), str_end(*whole));
        *whole = str_take_last_digits(line);
    }
    return whole->len > 0 && (str_strip_suffix(line, " ") || str_strip_suffix(line, "\t"));
}

/* In nanoseconds. False if the line has none, or one that the sum cannot hold. */
static bool take_time(struct stacks *r, struct str *text, uint64_t line, int64_t *time) {
    struct str whole, fraction;
    int64_t count, billionths = 0;
    if (!take_weight(text, &whole, &fraction) || !decimal_count(whole, &count))
        return false;
    if (fraction.len > 1)
        decimal_read(fraction, SCALE_S, &billionths);
    if (count >= (DECIMAL_LIMIT - r->all) / r->sample_time)
        return false;
    double part = (double)billionths / 1e9 * (double)r->sample_time;
    *time = count * r->sample_time + llround(part);
    if (fabs(part - round(part)) > (double)*time / 100)
        trace_warn(r->trace, WARN_REPAIRED, line,
                   "the weight is rounded to a whole number; --sample-time keeps its fraction");
    return true;
}

static void add_stack(struct stacks *r, struct str frames, int64_t time, uint64_t line) {
    uint32_t path = 0;
    for (struct str rest = frames.len > 0 ? frames : str_of("(no stack)"); rest.at;) {
        uint32_t frame = trace_string(r->trace, str_split(&rest, ';'));
        uint64_t *last_seen = vec_slot(&r->last_seen, frame);
        path = paths_extend(&r->trace->paths, path, frame);
        struct stack_sums *sums = vec_slot(&r->sums, path);
        sums->total += time;
        sums->is_recursive = *last_seen == line;
        *last_seen = line;
    }
    r->sums.at[path].self += time;
    r->all += time;
}

static bool is_blank_or_comment(struct str line) {
    return line.len == 0 || line.at[0] == '#';
}

static bool take_line(void *context, const struct line *line, struct error *err) {
    struct stacks *r = context;
    struct str text = line->text;
    int64_t time;
    if (is_blank_or_comment(text))
        return true;
    if (take_time(r, &text, line->number, &time))
        add_stack(r, str_trim_end(text), time, line->number);
    else if (line->unfinished)
        trace_warn(r->trace, WARN_TRUNCATED, line->number, "the file ends inside this line");
    else
        trace_warn(r->trace, WARN_BAD_EVENT, line->number,
                   "skipped a line without a usable weight: %.*s", STR_BRIEF(line->text));
    return !failed(err);
}

static void add_row(struct trace *trace, uint32_t number, const struct stack_sums *sums) {
    struct path path = paths_at(&trace->paths, number);
    struct site site = {.op = path.op, .name = path.op};
    site_set_key(trace, &site, KEY_PATH, number);
    if (path.parent != 0 && set_has(trace->request->keys, KEY_PARENT))
        site_set_key(trace, &site, KEY_PARENT, paths_at(&trace->paths, path.parent).op);
    struct measures measures = {0};
    measures_set(&measures, MEASURE_SELF, sums->self);
    measures_set(&measures, MEASURE_TOTAL, sums->total);
    measures_set(&measures, MEASURE_OUTER, sums->is_recursive ? 0 : sums->total);
    trace_add_summary(trace, &site, measures);
}

static void read_stacks(struct source *src, const struct read_options *options,
                        struct trace *trace) {
    struct stacks r = {trace, MAX(options->sample_time, 1)};
    trace->is_table = trace->has_whole_stacks = true;
    trace->place_unit = PLACE_LINE;
    lines_read(src, take_line, &r, trace->err);
    for (uint32_t path = 1; path < r.sums.len; path++)
        add_row(trace, path, &r.sums.at[path]);
    if (trace->summaries.len == 0)
        error_set_kind(trace->err, ERROR_NO_DATA, "it holds no stack with a weight");
    struct str unit = str_of(UNKNOWN_SAMPLE_TIME);
    if (options->sample_time > 0)
        unit = trace_text(trace, trace_printf(trace, "%" PRId64 " ns", options->sample_time));
    origin_note(trace->origins.at, FACT_SETUP, SAMPLE_TIME_FACT, unit);
    vec_free(&r.sums);
    vec_free(&r.last_seen);
}

static bool is_own_line(struct str text) {
    struct str whole, fraction;
    return take_weight(&text, &whole, &fraction);
}

static struct str take_text_line(struct str *text) {
    size_t len = 0;
    while (len < text->len && text->at[len] != '\n' && text->at[len] != '\r')
        len++;
    struct str line = {text->at, len};
    *text = str_drop(*text, MIN(len + 1, text->len));
    return str_trim_end(line);
}

/* The last line in view may be cut. */
static enum likeness probe(struct str head) {
    enum { LINES_TO_TELL = 10 };
    bool has_frames = false;
    for (size_t stacks = 0; head.len > 0 && (stacks < LINES_TO_TELL || !has_frames);) {
        struct str line = take_text_line(&head);
        if (is_blank_or_comment(line))
            continue;
        if (!is_own_line(line))
            return head.len == 0 && has_frames ? POSSIBLE : UNLIKE;
        has_frames |= str_find(line, ";") != NULL;
        stacks++;
    }
    return has_frames ? POSSIBLE : UNLIKE;
}

const struct reader folded_reader = {"folded",
                                     "folded stacks, as for a flame graph",
                                     .probe = probe,
                                     .is_own_line = is_own_line,
                                     .read = read_stacks,
                                     .precedence = AFTER_ALL_FORMATS};
