/* The text in which ftrace prints atrace's markers, alone or inside a systrace HTML page. */
#include "base/decimal.h"
#include "parser/io/lines.h"
#include "parser/logs/atrace.h"
#include "parser/reader.h"

/* TASK-TID (TGID) [CPU] FLAGS SECONDS: tracing_mark_write: PAYLOAD */
struct mark {
    struct str task, tid, seconds, payload;
};

/* Task names hold blanks, dashes and colons, so the fields are taken from the right. */
static bool split_heading(struct str heading, struct mark *mark) {
    mark->seconds = str_take_last_word(&heading);
    str_split_last(&heading, '[');
    heading = str_trim_end(heading);
    if (str_ends(heading, ")")) {
        str_split_last(&heading, '(');
        heading = str_trim_end(heading);
    }
    mark->tid = str_take_last_digits(&heading);
    if (mark->tid.len == 0 || !str_strip_suffix(&heading, "-"))
        return false;
    mark->task = str_trim(heading);
    return true;
}

/* Takes the name of the event that carries markers, which old kernels print as 0. trace-cmd calls
 * it print, and puts the usual name after that. */
static bool take_event_name(struct str *text) {
    bool is_print = str_strip_prefix(text, "print: ");
    if (is_print)
        *text = str_trim_start(*text);
    return str_strip_prefix(text, "tracing_mark_write: ") || str_strip_prefix(text, "0: ") ||
           is_print;
}

static bool split_mark(struct str text, struct mark *mark) {
    for (const char *colon = text.at; (colon = str_find(str_range(colon, str_end(text)), ": "));
         colon++) {
        mark->payload = str_range(colon + 2, str_end(text));
        if (take_event_name(&mark->payload))
            return split_heading(str_range(text.at, colon), mark);
    }
    return false;
}

/* Old pages keep the text in a JavaScript string. */
static struct str without_script(struct str text) {
    if (!str_strip_suffix(&text, "\\n\\"))
        str_strip_suffix(&text, "\\n\";");
    return str_trim_end(text);
}

/* The kernel's "CPU:2 [LOST 31 EVENTS]", or trace-cmd's "CPU:2 [31 EVENTS DROPPED]". */
static bool tells_of_loss(struct str text) {
    if (str_ends(text, " EVENTS]"))
        return str_find(text, "[LOST ") != NULL;
    return str_ends(text, "EVENTS DROPPED]");
}

/* Whether it is TASK-TID and perhaps more of a heading, but does not reach what its event says. */
static bool is_start_of_event(struct str text) {
    const char *after_time = str_find(text, ": ");
    if (after_time && str_find(str_range(after_time + 1, str_end(text)), ": "))
        return false;
    bool is_indented = str_starts(text, " "); /* the kernel pads a task's name on the left */
    for (str_split(&text, '-'); text.at; str_split(&text, '-'))
        if (text.len > 0 && is_digit(text.at[0]))
            return true;
    return is_indented;
}

static void read_line(struct atrace *atrace, struct str text, uint64_t place, bool unfinished) {
    struct mark mark;
    text = without_script(text);
    if (str_starts(text, "#"))
        return;
    if (!split_mark(text, &mark)) {
        if (tells_of_loss(text))
            atrace_add_loss(atrace, atrace->latest_time, place);
        else if (unfinished && is_start_of_event(text))
            trace_warn(atrace->trace, WARN_TRUNCATED, place, "the file ends inside this line");
        return;
    }
    if (!atrace_is_marker(mark.payload))
        return;
    struct atrace_marker marker = {.payload = mark.payload, .thread = mark.tid, .place = place};
    if (!str_starts(mark.task, "<")) /* "<...>" is a name that the kernel has forgotten */
        marker.task = mark.task;
    if (unfinished && !atrace_is_whole(mark.payload))
        trace_warn(atrace->trace, WARN_TRUNCATED, place, "skipped a marker that is cut");
    else if (!decimal_read(mark.seconds, SCALE_S, &marker.time))
        trace_warn(atrace->trace, WARN_BAD_EVENT, place, "skipped a marker whose time is damaged");
    else
        atrace_add_marker(atrace, &marker);
}

void atrace_read_text(struct trace *trace, struct str text, uint64_t place) {
    struct atrace atrace = {.trace = trace};
    for (struct str rest = text; rest.at;) {
        struct str line = str_trim_end(str_split(&rest, '\n'));
        read_line(&atrace, line, place + (uint64_t)(line.at - text.at), false);
    }
    atrace_finish(&atrace);
}

static bool take_line(void *context, const struct line *line, struct error *err) {
    struct atrace *atrace = context;
    if (line->follows_loss)
        atrace_add_gap(atrace, atrace->latest_time, line->number - 1);
    read_line(atrace, line->text, line->number, line->unfinished);
    return !failed(err);
}

static void read_marks(struct source *src, MAYBE_UNUSED const struct read_options *options,
                       struct trace *trace) {
    struct atrace atrace = {.trace = trace};
    trace->place_unit = PLACE_LINE;
    if (lines_read(src, take_line, &atrace, trace->err) && trace->sites.len == 0)
        error_set_kind(trace->err, ERROR_NO_DATA, "it holds no atrace markers");
    atrace_finish(&atrace);
}

static bool is_timed_mark(struct str line) {
    struct mark mark;
    int64_t time;
    return split_mark(line, &mark) && str_find(mark.seconds, ".") &&
           decimal_read(mark.seconds, SCALE_S, &time);
}

/* A systrace page starts with its viewer, whose code mentions all of this; hence whole marks. */
static const char *find_sign(struct str text) {
    while (text.at) {
        struct str line = str_trim_end(str_split(&text, '\n'));
        if (str_starts(line, "# tracer: ") || is_timed_mark(line))
            return line.at;
    }
    return NULL;
}

/* As in "[003]". */
static bool has_cpu_number(struct str line) {
    str_split(&line, '[');
    return line.at && str_take_digits(&line).len == 3 && str_starts(line, "] ");
}

const struct reader atrace_reader = {"atrace", "Android atrace text or systrace HTML",
                                     .find_sign = find_sign, .is_own_line = has_cpu_number,
                                     .read = read_marks};
