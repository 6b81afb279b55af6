#include "base/buf.h"

#include <stdio.h>

void buf_add(struct buf *b, struct str text) {
    vec_append(b, text.at, text.len);
}

void buf_puts(struct buf *b, const char *text) {
    buf_add(b, str_of(text));
}

void buf_putc(struct buf *b, char c) {
    vec_push(b, c);
}

void buf_repeat(struct buf *b, char c, size_t count) {
    vec_reserve(b, count + 1);
    memset(b->at + b->len, c, count);
    b->len += count;
}

void buf_vprintf(struct buf *b, const char *format, va_list args) {
    va_list again;
    va_copy(again, args);
    vec_reserve(b, 64);
    size_t room = b->cap - b->len;
    int len = vsnprintf(b->at + b->len, room, format, args);
    if (len < 0)
        mem_exhausted();
    if ((size_t)len >= room) {
        vec_reserve(b, (size_t)len + 1);
        vsnprintf(b->at + b->len, (size_t)len + 1, format, again);
    }
    b->len += (size_t)len;
    va_end(again);
}

void buf_printf(struct buf *b, const char *format, ...) {
    va_list args;
    va_start(args, format);
    buf_vprintf(b, format, args);
    va_end(args);
}

void buf_list(struct buf *b, struct str item) {
    if (b->len > 0)
        buf_puts(b, ", ");
    buf_add(b, item);
}

const char *buf_cstr(struct buf *b) {
    buf_putc(b, '\0');
    b->len--;
    return b->at;
}

char *buf_detach(struct buf *b) {
    buf_putc(b, '\0');
    char *text = b->at;
    *b = (struct buf){0};
    return text;
}
