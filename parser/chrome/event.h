/* Finds the fields of one trace event, without decoding them. The rules of json/scan.h apply. */
#pragma once

#include "parser/chrome/field.h"
#include "parser/json/scan.h"

/* An arg that the plan names. */
struct wanted_arg {
    uint32_t index;       /* among the plan's args */
    uint32_t offset, len; /* of its value, within the args */
};

/* What a producer has written between two values, such as `, "dur": `. If each is parsed anew, a
 * trace in which no two events are alike takes 58% longer. */
struct key_text {
    char at[30];
    uint8_t len;
    uint8_t next; /* the field whose value follows it */
};

enum { KEY_TEXTS = 4 };

/* Starts zeroed, and is reused from event to event. */
struct raw_event {
    unsigned found;                  /* a bit for each field, also after a failure */
    struct str value[FIELD_COUNT];   /* as written; valid where found */
    struct json_members args;        /* none if that is no object */
    const struct wanted_arg *wanted; /* those of them that the plan names */
    size_t wanted_count;
    uint32_t *note; /* a number that its stencil keeps for the caller; NULL if it has none */

    /* Only a scan sets these two. */
    bool args_have_escapes;
    bool digits_matter; /* a key could mean something else if its digits changed */

    struct {
        json_colons colons;
        VEC(struct wanted_arg) wanted;
        struct buf key;
    } room;
    struct key_text texts_after[FIELD_COUNT][KEY_TEXTS]; /* the latest first */
};

void event_free(struct raw_event *event);

/* `key` stands between its quotes. The result is valid until the next call. */
struct str event_decode_key(struct raw_event *event, struct str key);

static inline bool event_has(const struct raw_event *event, enum field field) {
    return event->found & 1U << field;
}

static inline struct str event_field(const struct raw_event *event, enum field field) {
    return event_has(event, field) ? event->value[field] : STR_NULL;
}

static inline struct str event_wanted_value(const struct raw_event *event, size_t index) {
    return (struct str){event->args.object.at + event->wanted[index].offset,
                        event->wanted[index].len};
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
