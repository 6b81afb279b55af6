/* Turns scanned events into compact records, apart from any trace, so that threads can do it.
 *
 * All the text that is wanted of an event is packed, undecoded, into one string and interned. The
 * thousands of events that agree in it are then decoded and labelled once. */
#pragma once

#include "base/intern.h"
#include "parser/chrome/memory_events.h"
#include "parser/chrome/plan.h"
#include "parser/chrome/stencil.h"

/* The texts of an event: these, and then one for each wanted arg. */
enum text { TEXT_PID, TEXT_TID, TEXT_CAT, TEXT_NAME, TEXT_ARG_NAMES, TEXT_FIRST_ARG };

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
    struct stencils stencils;
    struct buf scratch, decoded;
};

/* Adds `batch->event`, whose wanted args have been found. Returns NULL, or why the event cannot be
 * used. */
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
