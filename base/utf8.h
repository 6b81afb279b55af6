/* Text that is safe to write out, and its width on a terminal. */
#pragma once

#include "base/buf.h"
#include "base/intern.h"

bool utf8_is_valid(struct str text);

/* Adds `text` with U+FFFD for each byte that is not UTF-8. */
void utf8_add_valid(struct buf *out, struct str text);
/* As intern(), of the text mended likewise. */
uint32_t utf8_intern(struct interner *strings, struct str text);
/* As utf8_add_valid(), and it spells out what would steer a terminal: \n, \x1b, \u202e. */
void utf8_add_printable(struct buf *out, struct str text);

/* In terminal cells. */
size_t utf8_width(struct str text);
/* As much of the start as takes at most `width`. */
struct str utf8_start(struct str text, size_t width);
/* Adds `text`, with an ellipsis for its middle if it is wider than `width`. */
void utf8_add_fitted(struct buf *out, struct str text, size_t width);
