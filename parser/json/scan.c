#include "parser/json/scan.h"

#include <ctype.h>
#include <utf8proc.h>

static const char escape_letters[] = "\"\\/bfnrt", escape_meanings[] = "\"\\/\b\f\n\r\t";

/* The length of the escape that `text` starts with: 0 if it is invalid, and more than `text.len`
 * if it is valid as far as it goes. */
static size_t escape_length(struct str text) {
    if (text.len < 2 || (text.at[1] != '\0' && strchr(escape_letters, text.at[1])))
        return 2;
    if (text.at[1] != 'u')
        return 0;
    for (size_t i = 2; i < MIN(text.len, 6); i++)
        if (!isxdigit((unsigned char)text.at[i]))
            return 0;
    return 6;
}

enum json_status json_skip_odd_string(struct json_cursor *c) {
    const char *at = c->at + 1;
    for (size_t step; at < c->end && (at = json_find_string_stop(at)) < c->end && *at != '"';
         at += step) {
        step = *at == '\\' ? escape_length(str_range(at, c->end)) : 1;
        c->repaired |= step == 0 || *at == '\n';
        if (step == 0) {
            at = memchr(c->at + 1, '"', (size_t)(c->end - c->at - 1));
            break;
        }
    }
    if (!at || at >= c->end)
        return JSON_MORE;
    c->at = at + 1;
    return JSON_OK;
}

enum json_status json_skip_key(struct json_cursor *c, struct str *key) {
    const char *quote = c->at;
    enum json_status status = *quote == '"' ? json_skip_string(c) : json_fault(c, quote);
    if (status != JSON_OK)
        return status;
    *key = str_range(quote + 1, c->at - 1);
    const char *colon = json_skip_blanks(c->at);
    if (*colon != ':')
        return json_fault(c, colon);
    c->at = json_skip_blanks(colon + 1);
    return JSON_OK;
}

/* The last quote before `at`, or else `limit`. */
static inline const char *find_quote_before(const char *at, const char *limit) {
    for (; at - limit >= 8; at -= 8) {
        uint64_t quotes = word_equal(word_load(at - 8), '"');
        if (quotes != 0)
            return at - 8 + word_last(quotes);
    }
    while (at > limit && *--at != '"')
        continue;
    return at;
}

struct str json_member_key(const struct json_members *members, size_t index) {
    const char *brace = members->object.at;
    const char *closing = json_blanks_before(brace + members->colons[index]) - 1,
               *opening = closing;
    if (*closing != '"')
        return STR_NULL;
    do
        opening = find_quote_before(opening, brace);
    while (opening > brace && opening[-1] == '\\');
    return str_range(opening + 1, closing);
}

struct str json_member_value(const struct json_members *members, size_t index) {
    const char *start = json_skip_blanks(members->object.at + members->colons[index] + 1),
               *end = str_end(members->object) - 1;
    if (*start == '"') {
        const char *stop = json_find_string_stop(start + 1);
        if (*stop == '"')
            return str_range(start, stop + 1);
    } else if (is_digit(*start)) {
        const char *stop = json_find_number_stop(start);
        if (*stop == ',')
            return str_range(start, stop);
    }
    if (index + 1 < members->count) {
        struct str next_key = json_member_key(members, index + 1);
        end = next_key.at ? next_key.at - 1 : start;
    }
    end = json_blanks_before(end);
    if (end[-1] == ',')
        end = json_blanks_before(end - 1);
    return str_range(start, MAX(start, end));
}

static bool escapes_are_valid(struct str text) {
    for (size_t step; text.len > 0; text = str_drop(text, step)) {
        step = text.at[0] == '\\' ? escape_length(text) : 1;
        if (step == 0 || step > text.len)
            return false;
    }
    return true;
}

static int32_t take_code_unit(struct str *text) {
    char digits[5] = {0};
    memcpy(digits, text->at + 2, 4);
    *text = str_drop(*text, 6);
    return (int32_t)strtol(digits, NULL, 16);
}

static void add_unicode_escape(struct buf *out, struct str *text) {
    int32_t code = take_code_unit(text);
    if (code >= 0xD800 && code < 0xDC00 && str_starts(*text, "\\u")) {
        struct str rest = *text;
        int32_t low = take_code_unit(&rest);
        if (low >= 0xDC00 && low < 0xE000) {
            code = 0x10000 + (code - 0xD800) * 0x400 + (low - 0xDC00);
            *text = rest;
        }
    }
    vec_reserve(out, 4);
    out->len += (size_t)utf8proc_encode_char(utf8proc_codepoint_valid(code) ? code : 0xFFFD,
                                             (uint8_t *)out->at + out->len);
}

static void add_string(struct buf *out, struct str text) {
    if (!memchr(text.at, '\\', text.len) || !escapes_are_valid(text)) {
        buf_add(out, text);
        return;
    }
    while (text.len > 0) {
        if (text.at[0] != '\\') {
            buf_putc(out, text.at[0]);
            text = str_drop(text, 1);
        } else if (text.at[1] == 'u') {
            add_unicode_escape(out, &text);
        } else {
            buf_putc(out, escape_meanings[strchr(escape_letters, text.at[1]) - escape_letters]);
            text = str_drop(text, 2);
        }
    }
}

void json_decode(struct buf *out, struct str value) {
    if (value.len >= 2 && value.at[0] == '"' && value.at[value.len - 1] == '"') {
        add_string(out, (struct str){value.at + 1, value.len - 2});
        return;
    }
    bool in_string = false, escaped = false;
    for (size_t i = 0; i < value.len; i++) {
        char c = value.at[i];
        if (in_string || !is_blank(c))
            buf_putc(out, c);
        in_string ^= c == '"' && !escaped;
        escaped = c == '\\' && !escaped;
    }
}

struct str json_text(struct buf *room, struct str value) {
    if (value.len < 2 || value.at[0] != '"')
        return value;
    struct str content = {value.at + 1, value.len - 2};
    if (!memchr(content.at, '\\', content.len))
        return content;
    room->len = 0;
    add_string(room, content);
    return buf_str(room);
}
