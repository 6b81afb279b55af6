/* Text under construction: a growable array of bytes, so the vec_ macros work on it too. */
#pragma once

#include <stdarg.h>

#include "base/str.h"
#include "base/vec.h"

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

struct buf {
    char *at;
    size_t len, cap;
};

/* Valid until the buffer next changes. Never STR_NULL. */
static inline struct str buf_str(const struct buf *b) {
    return (struct str){b->at ? b->at : "", b->len};
}

void buf_add(struct buf *b, struct str text);
void buf_puts(struct buf *b, const char *text);
void buf_putc(struct buf *b, char c);
void buf_repeat(struct buf *b, char c, size_t count);
PRINTF_LIKE(2) void buf_printf(struct buf *b, const char *format, ...);
__attribute__((format(printf, 2, 0))) void buf_vprintf(struct buf *b, const char *format,
                                                       va_list args);

/* Adds `item` to the list that the buffer holds, after ", " unless it is the first. */
void buf_list(struct buf *b, struct str item);

/* The text with a NUL after it. buf_detach() also hands it over, and leaves the buffer empty. */
const char *buf_cstr(struct buf *b);
char *buf_detach(struct buf *b);
