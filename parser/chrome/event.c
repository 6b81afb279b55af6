#include "parser/chrome/event.h"

static const struct {
    const char *name;
    bool is_common; /* any event may have it, so it is a landmark in damaged text */
} fields[FIELD_OTHER] = {
    [FIELD_PH] = {"ph", true},   [FIELD_PID] = {"pid", true},   [FIELD_TID] = {"tid", true},
    [FIELD_CAT] = {"cat", true}, [FIELD_NAME] = {"name", true}, [FIELD_TS] = {"ts", true},
    [FIELD_DUR] = {"dur", true}, [FIELD_ARGS] = {"args", true}, [FIELD_ID] = {"id", true},
    [FIELD_ID2] = {"id2"},       [FIELD_SCOPE] = {"scope"},     [FIELD_EVENTS] = {"traceEvents"},
};

void event_free(struct raw_event *event) {
    vec_free(&event->room.colons);
    vec_free(&event->room.wanted);
    vec_free(&event->room.key);
}

struct str event_decode_key(struct raw_event *event, struct str key) {
    struct str decoded = json_text(&event->room.key, (struct str){key.at - 1, key.len + 2});
    event->digits_matter |= decoded.len != key.len; /* as in \u0070 */
    return decoded;
}

/* `key` stands between its quotes. */
static enum field field_of(struct raw_event *event, struct str key) {
    key = event_decode_key(event, key);
    event->digits_matter |= key.len > 0 && is_digit(str_end(key)[-1]); /* as in "id2" */
    enum field field = 0;
    while (field < FIELD_OTHER && !str_is(key, fields[field].name))
        field++;
    return field;
}

/* `c->at` is after the opening quote of a key. On JSON_OK it ends after the closing one. */
static enum json_status skip_common_key(struct json_cursor *c) {
    struct str rest = str_range(c->at, c->end);
    enum json_status status = JSON_BAD;
    for (enum field field = 0; field < FIELD_OTHER; field++) {
        struct str name = str_of(fields[field].name);
        if (!fields[field].is_common || memcmp(rest.at, name.at, MIN(rest.len, name.len)) != 0)
            continue;
        if (rest.len <= name.len) {
            status = JSON_MORE;
        } else if (rest.at[name.len] == '"') {
            c->at += name.len + 1;
            return JSON_OK;
        }
    }
    return status;
}

/* Whether `"K":` comes next after blanks, where K is a key that any event may have. */
static enum json_status expect_common_key(const char *at, const char *end) {
    struct json_cursor c = {.at = json_skip_blanks(at), .end = end};
    if (*c.at != '"')
        return json_fault(&c, c.at);
    c.at++;
    enum json_status status = skip_common_key(&c);
    if (status != JSON_OK)
        return status;
    const char *colon = json_skip_blanks(c.at);
    return *colon == ':' ? JSON_OK : json_fault(&c, colon);
}

enum json_status event_starts_as_usual(const char *brace, const char *end) {
    return expect_common_key(brace + 1, end);
}

const char *event_find_start(const char *at, const char *end) {
    for (; (at = memchr(at, '{', (size_t)(end - at))); at++) {
        const char *next = json_skip_blanks(at + 1);
        if (*next == '"' || next >= end)
            return at;
    }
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

/* From the end of the value of `*field`, or the opening brace, to the next value or past the
 * closing brace. Sets `*field` to what is next. */
static enum json_status parse_key_text(struct json_cursor *c, struct raw_event *event,
                                       enum field *field) {
    c->at = json_skip_blanks(c->at);
    if (*c->at != (*field == FIELD_NONE ? '{' : ',') && *c->at != '}')
        return json_fault(c, c->at);
    if (*c->at != '}')
        c->at = json_skip_blanks(c->at + 1);
    if (*c->at == '}') {
        c->at++;
        *field = FIELD_NONE;
        return JSON_OK;
    }

    struct str key;
    enum json_status status = json_skip_key(c, &key);
    if (status == JSON_OK)
        *field = field_of(event, key);
    return status;
}

/* The same, but it first tries the texts that followed this field before. */
static ALWAYS_INLINE enum json_status pass_key_text(struct json_cursor *c, struct raw_event *event,
                                                    enum field *field) {
    struct key_text *known = event->texts_after[*field];
    const char *start = c->at;
    for (size_t i = 0; i < KEY_TEXTS && known[i].len > 0; i++)
        if (memcmp(start, known[i].at, known[i].len) == 0) {
            c->at += known[i].len;
            *field = known[i].next;
            if (*field != FIELD_NONE)
                c->at = json_skip_blanks(c->at);
            return JSON_OK;
        }
    enum json_status status = parse_key_text(c, event, field);
    size_t len = (size_t)(c->at - start);
    if (status == JSON_OK && len <= sizeof known->at && !c->repaired && !event->digits_matter) {
        memmove(known + 1, known, (KEY_TEXTS - 1) * sizeof *known);
        *known = (struct key_text){.len = (uint8_t)len, .next = (uint8_t)*field};
        memcpy(known->at, start, len);
    }
    return status;
}

static enum json_status scan_args(struct json_cursor *c, struct raw_event *event) {
    const char *start = c->at;
    c->saw_escape = false;
    event->room.colons.len = 0;
    enum json_status status = c->skip_nested(c, &event->room.colons);
    event->args = json_members_of(str_range(start, c->at), &event->room.colons);
    event->args_have_escapes = c->saw_escape;
    return status;
}

/* Whether the value of `field`, which ends at `at`, is the whole part of a number like 10,25. */
static bool has_decimal_comma(const struct raw_event *event, enum field field, const char *at) {
    bool may_be_time = field == FIELD_TS || field == FIELD_DUR || field == FIELD_OTHER;
    if (!may_be_time || at[0] != ',' || !is_digit(at[1]))
        return false;
    struct str value = event->value[field];
    str_strip_prefix(&value, "-");
    return str_take_digits(&value).len > 0 && value.len == 0;
}

static enum json_status take_decimals(struct json_cursor *c, struct str *value) {
    c->at++;
    c->repaired = true;
    enum json_status status = json_skip_word(c);
    *value = str_range(value->at, c->at);
    return status;
}

/* As parse_key_text(), after any decimals that a comma has parted from the value. */
static ALWAYS_INLINE enum json_status
pass_between_values(struct json_cursor *c, struct raw_event *event, enum field *field) {
    enum json_status status = JSON_OK;
    if (has_decimal_comma(event, *field, c->at))
        status = take_decimals(c, &event->value[*field]);
    if (status == JSON_OK)
        status = pass_key_text(c, event, field);
    if (status != JSON_OK || *field == FIELD_NONE)
        return status;
    event->found |= 1U << *field;
    return *field == FIELD_EVENTS ? JSON_BAD : JSON_OK;
}

/* How the producer is taken to have written its strings. */
enum strings { ESCAPED, UNESCAPED, UNESCAPED_AT_END /* of the input */ };

static ALWAYS_INLINE enum json_status scan(struct json_cursor *c, struct raw_event *event,
                                           enum strings strings) {
    event->found = 0;
    event->args.count = 0;
    event->digits_matter = false;
    event->note = NULL;

    for (enum field field = FIELD_NONE;;) {
        enum json_status status = pass_between_values(c, event, &field);
        if (status != JSON_OK || field == FIELD_NONE)
            return status;
        const char *value = c->at;
        if (field == FIELD_ARGS)
            event->args.count = 0;
        if (field == FIELD_ARGS && *value == '{')
            status = scan_args(c, event);
        else if (*value == '"' && strings != ESCAPED)
            status = repair_string(c, field, strings == UNESCAPED_AT_END);
        else
            status = json_skip_value(c);
        if (status != JSON_OK)
            return status;
        event->value[field] = str_range(value, c->at);
    }
}

enum json_status event_scan(struct json_cursor *c, struct raw_event *event) {
    return scan(c, event, ESCAPED);
}

enum json_status event_repair(struct json_cursor *c, struct raw_event *event, bool last) {
    c->repaired = true;
    return scan(c, event, last ? UNESCAPED_AT_END : UNESCAPED);
}
