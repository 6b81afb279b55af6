/* Every input format. */
#pragma once

#include "parser/reader.h"

/* NULL straight after the last. The first that fits wins. */
const struct reader *reader_at(size_t index);
/* The one reader that is also asked where a configuration has patterns for a log. */
extern const struct reader saved_reader;
/* The one that a file's name may choose. */
extern const struct reader folded_reader;

/* The reader for a name that --input-format takes. NULL, with `err` listing them, if unknown. */
const struct reader *reader_named(const char *name, struct error *err);
/* The `index`th such name and its description; NULL after the last. */
const char *format_name(size_t index, const char **help);
