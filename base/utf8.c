#include "base/utf8.h"

#include <utf8proc.h>

enum { REPLACEMENT = 0xFFFD };

/* Takes the first character off `*text`, which is not empty; or one bad byte, giving -1. */
static int32_t take_char(struct str *text) {
    int32_t code = (unsigned char)text->at[0];
    utf8proc_ssize_t len = 1;
    if (code >= 0x80)
        len = utf8proc_iterate((const uint8_t *)text->at, (utf8proc_ssize_t)text->len, &code);
    *text = str_drop(*text, len > 0 ? (size_t)len : 1);
    return len > 0 ? code : -1;
}

static void add_char(struct buf *out, int32_t code) {
    vec_reserve(out, 4);
    uint8_t *to = (uint8_t *)out->at + out->len;
    out->len += (size_t)utf8proc_encode_char(code < 0 ? REPLACEMENT : code, to);
}

bool utf8_is_valid(struct str text) {
    while (text.len > 0)
        if (take_char(&text) < 0)
            return false;
    return true;
}

void utf8_add_valid(struct buf *out, struct str text) {
    while (text.len > 0)
        add_char(out, take_char(&text));
}

uint32_t utf8_intern(struct interner *strings, struct str text) {
    uint32_t id = intern_find(strings, text);
    if (id != 0)
        return id;
    if (utf8_is_valid(text))
        return intern(strings, text);
    struct buf valid = {0};
    utf8_add_valid(&valid, text);
    id = intern(strings, buf_str(&valid));
    vec_free(&valid);
    return id;
}

static bool reorders_text(int32_t code) {
    return (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

void utf8_add_printable(struct buf *out, struct str text) {
    while (text.len > 0) {
        int32_t code = take_char(&text);
        if (code == '\n' || code == '\t' || code == '\r')
            buf_puts(out, code == '\n' ? "\\n" : code == '\t' ? "\\t" : "\\r");
        else if ((code >= 0 && code < 0x20) || (code >= 0x7F && code < 0xA0))
            buf_printf(out, "\\x%02x", (unsigned)code);
        else if (reorders_text(code))
            buf_printf(out, "\\u%04x", (unsigned)code);
        else
            add_char(out, code);
    }
}

static size_t take_width(struct str *text) {
    int32_t code = take_char(text);
    return code < 0x80 ? 1 : (size_t)utf8proc_charwidth(code);
}

size_t utf8_width(struct str text) {
    size_t width = 0;
    while (text.len > 0)
        width += take_width(&text);
    return width;
}

struct str utf8_start(struct str text, size_t width) {
    struct str rest = text;
    for (struct str next = rest; rest.len > 0; rest = next) {
        size_t step = take_width(&next);
        if (step > width)
            break;
        width -= step;
    }
    return str_range(text.at, rest.at);
}

void utf8_add_fitted(struct buf *out, struct str text, size_t width) {
    size_t remaining = utf8_width(text);
    if (remaining <= width) {
        buf_add(out, text);
        return;
    }
    /* Kernels differ at the start and paths at the end, so both ends stay. */
    size_t tail = width / 3;
    struct str head = utf8_start(text, width - MIN(tail + 1, width));
    buf_add(out, head);
    remaining -= utf8_width(head);
    text = str_drop(text, head.len);
    buf_puts(out, "\u2026");
    while (remaining > tail)
        remaining -= take_width(&text);
    buf_add(out, text);
}
