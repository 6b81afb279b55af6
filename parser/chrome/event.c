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

/* `key` stands between its quotes. */
static enum field field_of(struct str key) {
    struct buf decoded = {0};
    if (memchr(key.at, '\\', key.len)) {
        json_decode(&decoded, (struct str){key.at - 1, key.len + 2});
        key = buf_str(&decoded);
    }
    enum field field = 0;
    while (field < FIELD_OTHER && !str_is(key, fields[field].name))
        field++;
    vec_free(&decoded);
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
static enum json_status parse_key_text(struct json_cursor *c, enum field *field) {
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
        *field = field_of(key);
    return status;
}

static enum json_status scan_args(struct json_cursor *c, struct raw_event *event) {
    c->saw_escape = false;
    enum json_status status = c->skip_nested(c, &event->arg_colons);
    event->args_have_escapes = c->saw_escape;
    return status;
}

static inline enum json_status scan_value(struct json_cursor *c, struct raw_event *event,
                                          enum field field) {
    if (field == FIELD_ARGS) {
        event->arg_colons.len = 0;
        if (*c->at == '{')
            return scan_args(c, event);
    }
    return json_skip_value(c);
}

/* The end of a string without escapes, or of a plain number. Else NULL. */
static ALWAYS_INLINE const char *pass_plain_value(const char *at) {
    if (*at == '"') {
        at = json_find_string_stop(at + 1);
        return *at == '"' ? at + 1 : NULL;
    }
    if (!is_digit(*at))
        return NULL;
    at = json_find_number_stop(at);
    if (__builtin_expect(*at == ',', true))
        return at;
    return *at == '\n' || *at == '}' ? at : NULL;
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
static enum json_status pass_between_values(struct json_cursor *c, struct raw_event *event,
                                            enum field *field) {
    enum json_status status = JSON_OK;
    if (has_decimal_comma(event, *field, c->at))
        status = take_decimals(c, &event->value[*field]);
    if (status == JSON_OK)
        status = parse_key_text(c, field);
    if (status != JSON_OK || *field == FIELD_NONE)
        return status;
    event->found |= 1U << *field;
    return *field == FIELD_EVENTS ? JSON_BAD : JSON_OK;
}

/* The same, but on over steady values, and it leaves a stencil of what it has passed. */
static enum json_status parse_stretch(struct json_cursor *c, struct raw_event *event,
                                      enum field *field) {
    const char *start = c->at;
    struct stretch stretch = {.next = *field};
    for (;;) {
        enum json_status status = pass_between_values(c, event, &stretch.next);
        if (status != JSON_OK)
            return status;
        stretch.len = (size_t)(c->at - start);
        if (stretch.next == FIELD_NONE)
            break;
        stretch.found |= 1U << stretch.next;
        const char *end = pass_plain_value(c->at);
        if (!end ||
            !stencils_take_in(&event->stencils, &stretch, stretch.next, str_range(c->at, end)))
            break;
        event->value[stretch.next] = str_range(c->at, end);
        stretch.steady[stretch.steady_count++] = (struct steady_value){
            (uint8_t)stretch.next, (uint8_t)stretch.len, (uint8_t)(end - c->at)};
        c->at = end;
    }
    bool may_be_cut = c->end - c->at < STENCIL_SIZE; /* a steady value would then seem not to be */
    if (!c->repaired && !may_be_cut)
        stencils_add(&event->stencils, *field, start, &stretch);
    *field = stretch.next;
    return JSON_OK;
}

static ALWAYS_INLINE void take_stretch(struct raw_event *event, const struct stretch *stretch,
                                       const char *at) {
    event->found |= stretch->found;
    for (unsigned i = 0; i < stretch->steady_count; i++) {
        struct steady_value steady = stretch->steady[i];
        event->value[steady.field] = (struct str){at + steady.offset, steady.len};
    }
}

/* The position is kept out of the cursor, and so in a register, until something unusual comes. */
enum json_status event_scan(struct json_cursor *c, struct raw_event *event) {
    event->found = 0;
    event->arg_colons.len = 0;
    stencils_begin_event(&event->stencils);
    struct stencil *stencil = event->stencils.usage.last_of_event;
    const char *at = c->at;
    for (enum field field = FIELD_NONE;;) {
        enum json_status status;
        stencil = stencils_find(&event->stencils, stencil, field, at);
        if (stencil) {
            take_stretch(event, &stencil->stretch, at);
            at += stencil->stretch.len;
            field = stencil->stretch.next;
        } else {
            enum field next = field;
            c->at = at;
            if ((status = parse_stretch(c, event, &next)) != JSON_OK)
                return status;
            at = c->at;
            field = next;
        }
        if (field == FIELD_NONE)
            break;
        const char *end = pass_plain_value(at);
        if (!end) {
            c->at = at = json_skip_blanks(at);
            if ((status = scan_value(c, event, field)) != JSON_OK)
                return status;
            end = c->at;
        }
        event->value[field] = str_range(at, end);
        at = end;
    }
    event->stencils.usage.last_of_event = stencil;
    c->at = at;
    return JSON_OK;
}

enum json_status event_repair(struct json_cursor *c, struct raw_event *event, bool last) {
    c->repaired = true;
    event->found = 0;
    event->arg_colons.len = 0;
    for (enum field field = FIELD_NONE;;) {
        enum json_status status = pass_between_values(c, event, &field);
        if (status != JSON_OK || field == FIELD_NONE)
            return status;
        const char *value = c->at;
        if (field == FIELD_ARGS)
            event->arg_colons.len = 0;
        status = *value == '"' ? repair_string(c, field, last) : scan_value(c, event, field);
        if (status != JSON_OK)
            return status;
        event->value[field] = str_range(value, c->at);
    }
}
