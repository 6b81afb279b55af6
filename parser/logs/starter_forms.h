/* The ways in which programs commonly write their logs, as pieces of patterns. Each list ends with
 * a zeroed item, and of two that read a log equally well the earlier wins. */
#pragma once

#include <stddef.h>

/* clang-format off */
#define OPENING_MARKER "\\b(?:[a-z]+_)?(?i:begin|beginning|start|started|starting|enter|entered|entering|push)\\b|>>+|-+>|(?<=[ ,])B(?=[ ,])"
#define CLOSING_MARKER "\\b(?:[a-z]+_)?(?i:end|ended|stop|stopped|finish|finished|done|completed?|exit|exited|exiting|leave|leaving|pop)\\b|<<+|<-+|(?<=[ ,])E(?=[ ,])"
#define ANY_DURATION "\\d ?[mun\u00b5]?s(ec|\\b)|_[mun]?s\\b"
#define SAMPLED_LINE "^(?=.*\\d).*?(?:" OPENING_MARKER "|" CLOSING_MARKER "|" ANY_DURATION ")"

#define NUMBER "\\d+(?:\\.\\d+)?"
#define UNIT "(?<unit>[mun\u00b5]?s)(?:ec|econds?)?\\b"
#define WORD "[A-Za-z_](?:[\\w:./-]*\\w)?"
#define OP "(?<op>" WORD ")"
#define PHRASE "(?<op>" WORD "(?: (?!at )[A-Za-z_]+\\b(?!=))*)"
#define NAMED_OP "\\b(?:op|name|event|span|func|function|task|stage|phase|label|msg)\"?[=:] ?\"?" OP
#define NO_KEYWORD "\\b(?!INFO|DEBUG|TRACE|WARN|duration)"
#define DURATION "(?<duration>" NUMBER ")"

/* The first that a line has is taken. The length of a time since 1970 tells its unit. */
static const struct time_form {
    const char *pattern, *unit_field;
} time_forms[] = {
    {"(?<time>\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:\\d\\d:\\d\\d(?:[.,]\\d+)?)", ""},
    {"(?<time>\\d\\d:\\d\\d:\\d\\d(?:[.,]\\d+)?)", ""},
    {"\\b(?<time>1\\d{18})\\b", "  unit: ns\n"},
    {"\\b(?<time>1\\d{15})\\b", "  unit: us\n"},
    {"\\b(?<time>1\\d{12})\\b", "  unit: ms\n"},
    {"(?<![\\w.])(?<time>" NUMBER ") ?" UNIT, ""},
    {"(?<![\\w.])(?<time>\\d+\\.\\d+)", "  unit: s  # a guess; or ms, us, ns\n"},
    {"^\\W*(?<time>\\d+)\\b", "  unit: us  # a guess; or s, ms, ns\n"},
    {"\\b(?<time>\\d+)\\W*$", "  unit: us  # a guess; or s, ms, ns\n"},
    {0},
};

static const char *const thread_forms[] = {
    "\\b(?i:tid|thread|thread_id|worker)\"?[-=: ]+\"?(?<thread>[\\w-]+)",
    "",
    "\\[(?<thread>[^\\]]+)\\]",
    "\\((?<thread>[^)]+)\\)",
    "\\b(?<thread>[A-Za-z_-]*\\d+)\\b(?![.:])",
    NULL,
};

/* T stands for the time, H for the thread, and M for the marker with its op. */
static const char *const layouts[] = {"T.*?H.*?M", "T.*H.*?M", "H.*?T.*?M", "T.*?M.*?H", "H.*?M.*?T", "M.*?H.*?T", "M.*?T.*?H", NULL};
static const char *const layouts_without_thread[] = {"T.*?M", "M.*?T", NULL};

/* What stands on either side of the marker. */
static const struct op_form {
    const char *before, *after;
} op_forms[] = {
    {"", ".*?" NAMED_OP}, {NAMED_OP ".*?", ""}, {"", "\\W+" PHRASE}, {"", "\\W+" OP}, {OP "\\W+", ""}, {0},
};

static const struct duration_form {
    const char *pattern;
    bool is_loose; /* it also fits a clock, or a word that is no op */
} duration_forms[] = {
    {NAMED_OP ".*_(?<unit>[mun]?s)\"?[=:] ?" DURATION},
    {NAMED_OP ".*?[=: ]\"?" DURATION " ?" UNIT},
    {NO_KEYWORD "(?<op>" WORD "(?: [a-z_]+)*?)\\W*(?: \\S*\\d\\S*)* "
        "(?i:took|takes|(?:finished |completed |done )?in|elapsed:?) " DURATION " ?" UNIT},
    {OP "\\W+(?:duration|elapsed|time|latency)_(?<unit>[mun]?s)[=:] ?" DURATION},
    {OP "\\W+(?i:passed|failed|ok|fail) +" DURATION " ?" UNIT},
    {NO_KEYWORD OP "\\W+(?:duration|elapsed|time|latency)\\W+" DURATION " ?" UNIT, .is_loose = true},
    {NO_KEYWORD "(?<op>" WORD "(?: " WORD ")*)\\W+" DURATION " ?" UNIT "(?! total)", .is_loose = true},
    {"\\b" DURATION " ?" UNIT "[: ]+(?<op>[A-Za-z_][^=]*)$", .is_loose = true},
    {0},
};
/* clang-format on */
