/* Finds the fields of one trace event, without decoding them. The rules of json/scan.h apply. */
#pragma once

#include "parser/chrome/stencil.h"
#include "parser/json/scan.h"

/* Starts zeroed, and is reused from event to event. */
struct raw_event {
    unsigned found;                /* a bit for each field, also after a failure */
    struct str value[FIELD_COUNT]; /* as written; valid where found */
    json_colons arg_colons;        /* the members of args */
    bool args_have_escapes;        /* valid if there are members */
    struct stencils stencils;
};

static inline bool event_has(const struct raw_event *event, enum field field) {
    return event->found & 1U << field;
}

static inline struct str event_field(const struct raw_event *event, enum field field) {
    return event_has(event, field) ? event->value[field] : STR_NULL;
}

/* The cursor is at `{`; on JSON_OK it ends after the matching `}`. */
enum json_status event_scan(struct json_cursor *c, struct raw_event *event);

/* The same for an event that failed, supposing that its strings were written without escaping.
 * `last` says that nothing follows the text. */
enum json_status event_repair(struct json_cursor *c, struct raw_event *event, bool last);

/* Whether this is `{ "K":`, where K is one of the keys that any event may have. */
enum json_status event_starts_as_usual(const char *brace, const char *end);

/* The first `{` in [at, end) that a key follows, or may yet follow. `end` if there is none. */
const char *event_find_start(const char *at, const char *end);
