/* Turns scanned events into compact records, apart from any trace, so that threads can do it.
 *
 * All the text that is wanted of an event is packed, undecoded, into one string and interned. The
 * thousands of events that agree in it are then decoded and labelled once. */
#pragma once

#include "base/decimal.h"
#include "base/intern.h"
#include "parser/chrome/memory_events.h"
#include "trace/request.h"

/* The texts of an event: these, and then one for each wanted arg. */
enum text { TEXT_PID, TEXT_TID, TEXT_CAT, TEXT_NAME, TEXT_ARG_NAMES, TEXT_FIRST_ARG };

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

/* What to take from events. It is constant while threads use it. */
struct scan_plan {
    enum scale scale;
    json_skipper *skip_nested;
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

struct record {
    int64_t start, duration;
    uint64_t place;
    uint32_t packed; /* its phase and texts, in the batch's interner */
    uint32_t number_count;
};

struct record_number {
    enum number which;
    int64_t value;
};

/* Starts zeroed. The interner outlives the records, since the same texts keep coming. */
struct batch {
    VEC(struct record) records;
    VEC(struct record_number) numbers; /* of each record in turn */
    VEC(struct memory_event)
    memory_events;              /* each `site` is a packed string, whose name is a device */
    uint64_t other_phases[128]; /* how many events of each phase gave no record */
    struct interner packed;
    VEC(uint32_t) resolved; /* for the consumer: its own number for each packed string, or 0 */
    uint32_t resolver;      /* which consumer those numbers are from */

    struct raw_event event;
    struct buf scratch, decoded;
};

/* Adds `batch->event`. Returns NULL, or why the event cannot be used. */
const char *batch_add(struct batch *batch, const struct scan_plan *plan, uint64_t place);

/* Of the packed string of a memory event. */
enum { MEMORY_PHASE = 'i' };

static inline char packed_phase(struct str packed) {
    assert(packed.at);
    return packed.at[0];
}

/* As written; STR_NULL if the event lacks it. */
struct str packed_text(struct str packed, enum text text);

void batch_clear(struct batch *batch);
void batch_free(struct batch *batch);
