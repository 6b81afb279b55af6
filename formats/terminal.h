/* Text for a terminal, where nothing from an input may act as a control. */
#pragma once

#include "formats/format.h"

/* Arguments of the SGR sequence. */
#define INK_NONE NULL
#define INK_BOLD "1"
#define INK_DIM "2"
#define INK_BAD "31"
#define INK_GOOD "32"

/* Adds `text`, escaped, in `ink` if the style has colour. */
void paint(struct buf *out, struct str text, const char *ink, const struct style *style);
/* The same as a whole line, unless `line` is empty. Empties `line`. */
void paint_line(struct buf *out, struct buf *line, const char *ink, const struct style *style);

/* For standard error: the first examples of each kind, and how many there were in all. */
void write_warnings(struct buf *out, const struct warnings *warnings);
