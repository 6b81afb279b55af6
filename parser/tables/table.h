/* What the readers of printed tables share. Names in those tables hold blanks and overflow their
 * columns, so rows are read from the right. */
#pragma once

#include "base/decimal.h"
#include "parser/io/lines.h"
#include "parser/reader.h"

/* Gives every line to `take`, with plain spaces for the no-break ones of a paste. `lead_ins` may
 * list the format's lines that no whole file ends in, such as titles; a last `*` stands for the
 * rest. */
void table_read_lines(struct source *src, struct trace *trace, const char *const *lead_ins,
                      line_taker *take, void *context);
/* The same for a trace of summaries, which must not stay empty. */
void table_read(struct source *src, struct trace *trace, const char *const *lead_ins,
                line_taker *take, void *context);

/* Says so if the file holds more than one profile. */
void table_note_several(struct trace *trace, size_t profiles);

/* Adds the row "...", for the time of rows that were not printed. It keeps the shares true. */
void table_add_gap(struct trace *trace, enum scope scope, double nanoseconds);

/* If the line has `heading`, remembers what stands before it as the logger's prefix. */
bool table_find_heading(struct str text, const char *heading, struct buf *prefix);

/* A number that is not negative, with a decimal point or comma. */
bool table_read_number(struct str text, int scale, int64_t *out);
/* Each takes the last cell off a row, if that is a number and not negative. */
bool table_take_number(struct str *row, int scale, int64_t *out);
bool table_take_count(struct str *row, int64_t *out);

/* Whether two printed times agree, rounding aside. Where the program's other output may have
 * resumed, that tells a row from a line that merely ends in as many numbers. */
bool table_agrees(double nanoseconds, double other);

/* Whether the text is `c` repeated, with any blanks. */
bool table_is_rule(struct str text, char c);

/* For a line within a table that is no row: warns if it is a cut or damaged one, which shows in
 * `numbers` or more of its words being numbers. Anything else is the program's other output. */
void table_reject(struct trace *trace, const struct line *line, struct str row, size_t numbers);
