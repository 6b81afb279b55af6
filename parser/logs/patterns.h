/* The user's own patterns for the lines of a log, and what their groups mean. */
#pragma once

#include "base/decimal.h"
#include "base/regex.h"
#include "parser/logs/numbers.h"

/* A line is tried against `run`, and then against the others in this order. */
enum pattern_kind {
    PATTERN_PUSH,
    PATTERN_POP,
    PATTERN_SPAN,
    PATTERN_ROW,
    PATTERN_RUN,
    PATTERN_COUNT
};

struct log_patterns {
    struct regex *of[PATTERN_COUNT]; /* each may be NULL */
    bool has_unit;
    enum scale unit;  /* of a number that has none, on a line without a `unit` group */
    bool time_is_end; /* of a one-line span, rather than its start */
    bool is_flat;     /* its spans are no call stack */
    enum decimal_mark decimal_mark;
};

/* Whether a pattern of this kind has the groups that it needs. */
bool pattern_check(const struct regex *re, enum pattern_kind kind, struct error *err);
void patterns_free(struct log_patterns *patterns);

/* The groups that are no keys. Those before GROUP_CALLS hold times. */
enum group {
    GROUP_TIME,
    GROUP_DURATION,
    GROUP_END,
    GROUP_TOTAL,
    GROUP_SELF,
    GROUP_MIN,
    GROUP_MAX,
    GROUP_CALLS,
    GROUP_UNIT,
    GROUP_COUNT,
};

/* A pattern in use, with the numbers of its groups. 0 stands for one that it lacks. */
struct pattern {
    const struct regex *re; /* NULL matches nothing */
    int group[GROUP_COUNT], key[KEY_COUNT];
    struct regex_match match;
    struct buf with_points;
};

/* Looks up the groups of `re`, which may be NULL, and adds those that are args to `arg_names`. */
void pattern_init(struct pattern *pattern, const struct regex *re, enum pattern_kind kind,
                  const struct request *request, struct interner *arg_names);
void pattern_free(struct pattern *pattern);

/* Where a pattern wants a decimal point in a time, it also takes a comma. */
bool pattern_find(struct pattern *pattern, struct str line, struct error *err);

/* Of the latest match; STR_NULL if it took no part. */
static inline struct str pattern_text(const struct pattern *pattern, int number) {
    return number > 0 ? regex_group(&pattern->match, number) : STR_NULL;
}

static inline struct str pattern_group(const struct pattern *pattern, enum group group) {
    return pattern_text(pattern, pattern->group[group]);
}
