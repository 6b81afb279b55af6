/* What to take from the events of a trace, and the search for the args that it names. */
#pragma once

#include "base/decimal.h"
#include "parser/chrome/event.h"
#include "trace/request.h"

enum { MAX_WANTED_ARGS = 63, ENDING_BITS = 10 };

FITS_A_SET(MAX_WANTED_ARGS);

enum arg_use {
    ARG_TEXT,   /* of spans */
    ARG_MARK,   /* all that matters is that a span has it */
    ARG_TITLE,  /* a text of metadata events */
    ARG_NUMBER, /* one of the numbers of single spans */
    ARG_USE_COUNT,
};

/* An arg that holds one of the numbers of single spans. */
struct number_arg {
    const char *name;
    enum number number;
    struct str (*find_digits)(struct str value); /* NULL if the number is the whole value */
};

/* It is constant while threads use it. */
struct scan_plan {
    enum scale scale;
    json_skipper *skip_nested;
    size_t stencil_bytes; /* how many each batch may keep; 0 for no stencils */
    bool arg_names, allocations;
    struct str (*trim_name)(struct str name); /* may be NULL */

    struct str args[MAX_WANTED_ARGS];
    const struct number_arg *numbers[MAX_WANTED_ARGS]; /* for the args of ARG_NUMBER */
    size_t arg_count;
    bit_set args_by_use[ARG_USE_COUNT];
    bit_set args_by_ending[1 << ENDING_BITS]; /* those whose names may end so */
};

/* Both borrow what they are given. The first returns its index among the args. */
size_t plan_arg(struct scan_plan *plan, const char *name, enum arg_use use);
void plan_number(struct scan_plan *plan, const struct number_arg *arg);

/* Sets `event->wanted`, once the event has been scanned. */
void plan_find_args(const struct scan_plan *plan, struct raw_event *event);
