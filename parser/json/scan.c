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
    for (size_t step; at < c->end && *at != '"'; at += step) {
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

/* Braces are followed one by one. Square brackets are many more, so they are only counted. */
struct nesting {
    int objects, arrays;
    int arrays_outside[JSON_MAX_DEPTH + 1]; /* of each open object */
};

static enum json_status open_object(struct nesting *n, const char *brace) {
    if (n->objects > 0 && n->arrays <= n->arrays_outside[n->objects]) {
        /* Directly in an object it must be a value. If not, it is the event after a torn one. */
        while (is_blank(brace[-1]))
            brace--;
        if (brace[-1] != ':' || n->arrays < n->arrays_outside[n->objects])
            return JSON_BAD;
    }
    n->arrays_outside[++n->objects] = n->arrays;
    return JSON_OK;
}

static inline enum json_status pass_bracket(struct nesting *n, const char *bracket) {
    if (*bracket == '}')
        return n->objects > 0 && n->arrays == n->arrays_outside[n->objects--] ? JSON_OK : JSON_BAD;
    if (*bracket == ']')
        return --n->arrays >= 0 ? JSON_OK : JSON_BAD;
    if (n->objects + n->arrays + 1 >= JSON_MAX_DEPTH)
        return JSON_DEEP;
    if (*bracket == '{')
        return open_object(n, bracket);
    n->arrays++;
    return JSON_OK;
}

static inline void add_colons(json_colons *colons, const char *block, uint64_t found) {
    vec_reserve(colons, 64);
    const char **next = colons->at + colons->len;
    for (; found != 0; found &= found - 1)
        *next++ = block + __builtin_ctzll(found);
    colons->len = (size_t)(next - colons->at);
}

/* Follows the brackets among the `live` bytes of a block. JSON_MORE: the value goes on. */
static inline enum json_status pass_block(struct json_cursor *c, struct nesting *n,
                                          const char *block, const struct json_block *b,
                                          uint64_t live, json_colons *colons) {
    bool follow_all = *c->at == '[' || n->objects + n->arrays + 64 >= JSON_MAX_DEPTH;
    uint64_t followed = (b->opens | b->closes) & live & (follow_all ? UINT64_MAX : b->curly);
    for (;; followed &= followed - 1) {
        uint64_t before = (followed - 1) & ~followed, passed = live & before;
        n->arrays +=
            __builtin_popcountll(b->opens & passed) - __builtin_popcountll(b->closes & passed);
        if (n->objects == 0 && (b->colons & passed))
            return JSON_BAD;
        if (n->objects == 1 && colons)
            add_colons(colons, block, b->colons & passed);
        if (followed == 0)
            return JSON_MORE;
        const char *bracket = block + __builtin_ctzll(followed);
        enum json_status status = pass_bracket(n, bracket);
        if (status != JSON_OK)
            return status;
        if (n->objects == 0 && n->arrays == 0) {
            c->at = bracket + 1;
            return JSON_OK;
        }
        live &= ~before << 1;
    }
}

enum json_status json_skip_nested(struct json_cursor *c, json_colons *colons) {
    struct nesting n; /* only its counts are cleared, since the rest is large */
    n.objects = n.arrays = 0;
    uint64_t in_string = 0, just_closed = 0; /* carried from the block before */
    for (const char *block = c->at; block < c->end;) {
        struct json_block b;
        c->classify(block, &b);
        uint64_t strings = b.odd_quotes ^ in_string, closing = b.quotes & ~strings;
        /* The masks hold up to the first backslash, or the first byte that cannot follow a string.
         */
        uint64_t stops = b.backslashes | ((closing << 1 | just_closed) & ~b.enders);
        uint64_t trusted = (stops - 1) & ~stops;
        enum json_status status = pass_block(c, &n, block, &b, trusted & ~strings, colons);
        if (status != JSON_MORE)
            return status;
        if (stops == 0) {
            in_string = 0 - (strings >> 63);
            just_closed = closing >> 63;
            block += 64;
            continue;
        }
        struct json_cursor string = *c;
        string.at = block + __builtin_ctzll(stops);
        if (*string.at != '\\' || !(strings & (trusted + 1)))
            return JSON_BAD;
        while (*string.at != '"')
            string.at--;
        if (json_skip_odd_string(&string) != JSON_OK)
            break;
        c->repaired = string.repaired;
        block = string.at;
        in_string = 0;
        just_closed = 1;
    }
    return JSON_MORE;
}

struct str json_member_key(struct str object, const json_colons *colons, size_t index) {
    struct str before = str_trim_end(str_range(object.at, colons->at[index]));
    if (!str_strip_suffix(&before, "\""))
        return STR_NULL;
    const char *start = str_end(before);
    while (start > object.at + 1 && (start[-1] != '"' || start[-2] == '\\'))
        start--;
    return str_range(start, str_end(before));
}

struct str json_member_value(struct str object, const json_colons *colons, size_t index) {
    const char *start = colons->at[index] + 1, *end = str_end(object) - 1;
    if (index + 1 < colons->len) {
        struct str next_key = json_member_key(object, colons, index + 1);
        end = next_key.at && next_key.at > start ? next_key.at - 1 : start;
    }
    struct str value = str_trim(str_range(start, end));
    str_strip_suffix(&value, ",");
    return str_trim_end(value);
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
