/* Remembers earlier events, so that comparing can replace scanning.
 *
 * A program does the same things again and again, so most events differ from an earlier one only in
 * their digits. That one then serves as a stencil, which shows where each value lies:
 *
 *     {"ph": "X", "name": "aten::mm", "pid": 31, "ts": 1700000.125, "dur": 8, "args": {"id": 407}}
 *     {"ph": "X", "name": "aten::mm", "pid": 31, "ts": 1700052.500, "dur": 7, "args": {"id": 433}}
 *
 * Whatever fits a stencil would scan as that did, so what is remembered decides only the speed.
 * Without stencils, the benchmark's traces take 1.7 to 2 times as long on one thread. One in which
 * no two events are alike takes a fifth less. */
#pragma once

#include "base/arena.h"
#include "parser/chrome/event.h"

/* Starts zeroed. */
struct stencils {
    struct stencil_slot *slots; /* a hash table */
    struct arena arena;
    size_t bytes;           /* that the arena holds */
    size_t left_out;        /* events for which it was too full */
    struct stencil *latest; /* that fitted or was added; may be NULL */
};

/* These two may be called only if json_has_vectors(). */

/* If a stencil fits the start of `text`, this sets `event` as event_scan() and plan_find_args()
 * would. Returns the event's length, or 0 if none fits. */
size_t stencils_apply(struct stencils *stencils, struct str text, struct raw_event *event);
/* `event` is what those two have found in `text`. It is left out if the stencils hold more than
 * `max_bytes`. */
void stencils_add(struct stencils *stencils, size_t max_bytes, struct str text,
                  const struct raw_event *event);

void stencils_free(struct stencils *stencils);
