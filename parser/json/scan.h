/* Passes over JSON values without decoding them, and tolerates what profilers really write.
 *
 * Any bare word is a value. In a string with an invalid escape every backslash is literal. Inside
 * an object or array only brackets and the ends of strings are checked: that is enough to notice a
 * torn write, and what is skipped need not be valid.
 *
 * The text must be followed by WINDOW_PADDING zero bytes. An answer other than JSON_MORE is the
 * same whatever comes after `end`. */
#pragma once

#include "base/buf.h"
#include "base/word.h"
#include "parser/json/blocks.h"

enum { JSON_MAX_DEPTH = 1024 };

enum json_status {
    JSON_OK,
    JSON_MORE, /* the text ends first */
    JSON_BAD,
    JSON_DEEP, /* nested past JSON_MAX_DEPTH, counting the object that holds the value */
};

/* The colons of an object's own members, each as its distance from the opening brace. */
typedef VEC(uint32_t) json_colons;

struct json_cursor;

/* Passes over an object or array, and adds to `colons` unless that is NULL. */
typedef enum json_status json_skipper(struct json_cursor *c, json_colons *colons);

json_skipper json_skip_nested_portably;
/* The fastest that this processor can run. */
json_skipper *json_best_skipper(void);

struct json_cursor {
    const char *at, *end;
    json_skipper *skip_nested;
    bool repaired;   /* set on passing an invalid escape, or a line end in a string */
    bool saw_escape; /* set on passing any escape inside an object or array */
};

/* The status for meeting something unexpected at `at`. */
static inline enum json_status json_fault(const struct json_cursor *c, const char *at) {
    return at >= c->end ? JSON_MORE : JSON_BAD;
}

static inline const char *json_skip_blanks(const char *at) {
    while ((unsigned char)*at <= ' ' && is_blank(*at))
        at++;
    return at;
}

/* Where the blanks before `at` start. Something else must come before them. */
static inline const char *json_blanks_before(const char *at) {
    while ((unsigned char)at[-1] <= ' ' && is_blank(at[-1]))
        at--;
    return at;
}

/* The first quote, backslash or control byte. */
static inline const char *json_find_string_stop(const char *at) {
    for (;; at += 8) {
        /* A subtraction borrows from a byte that is too small; only the first to do so is exact.
         * Flipping bit 1 puts the quote next to the controls. */
        uint64_t word = word_load(at);
        uint64_t stops = ((word ^ EVERY_BYTE(2)) - EVERY_BYTE(' ' + 1)) |
                         ((word ^ EVERY_BYTE('\\')) - EVERY_BYTE(1));
        if ((stops &= ~word & EVERY_BYTE(0x80)) != 0)
            return at + word_first(stops);
    }
}

/* The first byte that is no digit, point or slash. Taking the slash makes them one range of ASCII,
 * and whoever converts the number still refuses it. */
static inline const char *json_find_number_stop(const char *at) {
    for (;; at += 8) {
        uint64_t word = word_load(at);
        uint64_t stops = word_below(word, '.') | (word_below(word, '9' + 1) ^ EVERY_BYTE(0x80));
        if (stops != 0)
            return at + word_first(stops);
    }
}

/* Each of these starts at the first byte of a value and, on JSON_OK, ends after its last. */
enum json_status json_skip_odd_string(struct json_cursor *c);

static inline enum json_status json_skip_string(struct json_cursor *c) {
    const char *stop = json_find_string_stop(c->at + 1);
    if (*stop != '"')
        return json_skip_odd_string(c);
    c->at = stop + 1;
    return JSON_OK;
}

static inline bool json_ends_word(char c) {
    return (unsigned char)c <= ' ' || c == ',' || c == '}' || c == ']' || c == '"' || c == ':' ||
           c == '{' || c == '[';
}

static inline enum json_status json_skip_word(struct json_cursor *c) {
    const char *at = json_find_number_stop(c->at);
    while (!json_ends_word(*at))
        at++;
    if (at == c->at || at >= c->end)
        return json_fault(c, at);
    c->at = at;
    return JSON_OK;
}

static inline enum json_status json_skip_value(struct json_cursor *c) {
    if (*c->at == '"')
        return json_skip_string(c);
    return *c->at == '{' || *c->at == '[' ? c->skip_nested(c, NULL) : json_skip_word(c);
}

/* Passes over `"key" :` and the blanks after it. `key` is without quotes, as written. */
enum json_status json_skip_key(struct json_cursor *c, struct str *key);

/* The members of an object, by the colons that a skipper found in it. */
struct json_members {
    struct str object;
    const uint32_t *colons;
    size_t count;
};

static inline struct json_members json_members_of(struct str object, const json_colons *colons) {
    return (struct json_members){object, colons->at, colons->len};
}

/* Both as written, the key without its quotes; that is STR_NULL if there is none. */
struct str json_member_key(const struct json_members *members, size_t index);
struct str json_member_value(const struct json_members *members, size_t index);

/* Adds the text that a value stands for: a string's content, or any other value without blanks. */
void json_decode(struct buf *out, struct str value);
/* A string's content, decoded into `room` only if it has escapes. Any other value stays as it is.
 */
struct str json_text(struct buf *room, struct str value);
