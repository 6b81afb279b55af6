#include "parser/chrome/event.h"

/* A short key as word_load() sees it. */
#define KEY(a, b, c, d, e)                                                            \
    ((uint64_t)(a) | (uint64_t)(b) << 8 | (uint64_t)(c) << 16 | (uint64_t)(d) << 24 | \
     (uint64_t)(e) << 32)

static inline enum field field_of(struct str key) {
    if (key.len > 5)
        return str_is(key, "traceEvents") ? FIELD_EVENTS : FIELD_OTHER;
    switch (word_load(key.at) & ((UINT64_C(1) << 8 * key.len) - 1)) {
    case KEY('p', 'h', 0, 0, 0): return FIELD_PH;
    case KEY('p', 'i', 'd', 0, 0): return FIELD_PID;
    case KEY('t', 'i', 'd', 0, 0): return FIELD_TID;
    case KEY('c', 'a', 't', 0, 0): return FIELD_CAT;
    case KEY('n', 'a', 'm', 'e', 0): return FIELD_NAME;
    case KEY('t', 's', 0, 0, 0): return FIELD_TS;
    case KEY('d', 'u', 'r', 0, 0): return FIELD_DUR;
    case KEY('a', 'r', 'g', 's', 0): return FIELD_ARGS;
    case KEY('i', 'd', 0, 0, 0): return FIELD_ID;
    case KEY('i', 'd', '2', 0, 0): return FIELD_ID2;
    case KEY('s', 'c', 'o', 'p', 'e'): return FIELD_SCOPE;
    default: return FIELD_OTHER;
    }
}

/* Whether `"K":` comes next after blanks, where K is a key that any event may have. */
static enum json_status expect_common_key(const char *at, const char *end) {
    struct json_cursor c = {.at = json_skip_blanks(at), .end = end};
    if (*c.at != '"')
        return json_fault(&c, c.at);
    const char *key = c.at + 1;
    size_t len = strspn(key, "acdeghimnprstu");
    if (key[len] != '"')
        return len > 4 ? JSON_BAD : json_fault(&c, key + len);
    if (field_of((struct str){key, len}) > FIELD_ID)
        return JSON_BAD;
    const char *colon = json_skip_blanks(key + len + 1);
    return *colon == ':' ? JSON_OK : json_fault(&c, colon);
}

const char *event_find_start(const char *at, const char *end) {
    for (; (at = memchr(at, '{', (size_t)(end - at))); at++)
        if (expect_common_key(at + 1, end) != JSON_BAD)
            return at;
    return end;
}

/* Whether what follows a quote shows that it ends its string. */
static enum json_status expect_after_string(const char *at, const char *end, bool last) {
    struct json_cursor c = {.at = json_skip_blanks(at), .end = end};
    if (*c.at == ',')
        return expect_common_key(c.at + 1, end);
    if (*c.at != '}')
        return json_fault(&c, c.at);
    at = json_skip_blanks(c.at + 1);
    return *at == ',' || *at == ']' || *at == '{' || (at >= end && last) ? JSON_OK
                                                                         : json_fault(&c, at);
}

static enum json_status skip_unescaped_string(struct json_cursor *c, bool last) {
    for (const char *at = c->at + 1; at < c->end; at++) {
        enum json_status status;
        if (*at == '{' && (status = expect_common_key(at + 1, c->end)) != JSON_BAD)
            return status == JSON_OK ? JSON_BAD : status; /* torn: the next event starts here */
        if (*at == '"' && (status = expect_after_string(at + 1, c->end, last)) != JSON_BAD) {
            c->at = at + 1;
            return status;
        }
    }
    return JSON_MORE;
}

/* Names are what users choose and producers fail to escape. Any other string is taken as it stands
 * if a key follows, since that key may be a producer's own, such as "cname". */
static enum json_status repair_string(struct json_cursor *c, enum field field, bool last) {
    if (field != FIELD_NAME) {
        struct json_cursor ahead = *c;
        struct str key;
        enum json_status status = json_skip_string(&ahead);
        const char *string_end = ahead.at, *comma = json_skip_blanks(string_end);
        if (status == JSON_OK) {
            ahead.at = json_skip_blanks(comma + 1);
            status = *comma == ',' ? json_skip_key(&ahead, &key) : json_fault(c, comma);
        }
        if (status == JSON_OK)
            c->at = string_end;
        if (status == JSON_OK || (status == JSON_MORE && !last))
            return status;
    }
    return skip_unescaped_string(c, last);
}

static inline enum json_status scan_key(struct json_cursor *c, enum field *field) {
    /* Nearly every key is short, plain, and directly followed by its colon or one blank. */
    const char *key = c->at + 1;
    uint64_t word = word_load(key);
    uint64_t stops = word_equal(word, '"') | word_equal(word, '\\') | UINT64_C(1) << 63;
    struct str text = {key, word_first(stops)};
    const char *colon = str_end(text) + 1 + (str_end(text)[1] == ' ');
    if (*c->at == '"' && *str_end(text) == '"' && *colon == ':') {
        c->at = json_skip_blanks(colon + 1);
    } else {
        enum json_status status = json_skip_key(c, &text);
        if (status != JSON_OK)
            return status;
    }
    *field = field_of(text);
    return JSON_OK;
}

enum mode { AS_WRITTEN, REPAIRING, REPAIRING_LAST };

static inline enum json_status scan_value(struct json_cursor *c, struct raw_event *event,
                                          enum field field, enum mode mode) {
    if (field == FIELD_ARGS) {
        event->arg_colons.len = 0;
        if (*c->at == '{')
            return json_skip_nested(c, &event->arg_colons);
    }
    if (mode != AS_WRITTEN && *c->at == '"')
        return repair_string(c, field, mode == REPAIRING_LAST);
    return field == FIELD_EVENTS ? JSON_BAD : json_skip_value(c);
}

__attribute__((always_inline)) static inline enum json_status
scan(struct json_cursor *c, struct raw_event *event, enum mode mode) {
    event->found = 0;
    event->arg_colons.len = 0;
    c->at = json_skip_blanks(c->at + 1);
    while (*c->at != '}') {
        enum field field;
        enum json_status status = scan_key(c, &field);
        if (status != JSON_OK)
            return status;
        event->found |= 1U << field;
        const char *value = c->at;
        if ((status = scan_value(c, event, field, mode)) != JSON_OK)
            return status;
        event->value[field] = str_range(value, c->at);

        c->at = json_skip_blanks(c->at);
        if (*c->at == ',')
            c->at = json_skip_blanks(c->at + 1);
        else if (*c->at != '}')
            return json_fault(c, c->at);
    }
    c->at++;
    return JSON_OK;
}

enum json_status event_scan(struct json_cursor *c, struct raw_event *event) {
    return scan(c, event, AS_WRITTEN);
}

enum json_status event_repair(struct json_cursor *c, struct raw_event *event, bool last) {
    c->repaired = true;
    return scan(c, event, last ? REPAIRING_LAST : REPAIRING);
}
