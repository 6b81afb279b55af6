/* The parts of a table that text, Markdown and HTML word alike. Each adds raw text, for the writer
 * to escape. */
#pragma once

#include "formats/format.h"

#define SUM_LABEL "(all)"

/* A mangled C++ name as its author wrote it, and any other as it is. */
void add_demangled(struct buf *out, struct str name);

/* Null is "-", and a remark follows in parentheses. */
void add_label(struct buf *out, const struct label *label);

/* The labels that tell a row from its neighbours at `level`, which is 0 at the top. */
void add_row_name(struct buf *out, const struct table *table, const struct row *row, size_t level);

/* Whether its only child is one without the next key, which says nothing new. */
bool children_only_repeat(const struct table *table, const struct row *row, size_t level);

/* "Op / shape" */
void add_keys_title(struct buf *out, const struct table *table);
void add_key_title(struct buf *out, const struct key_heading *key);

/* The same two without the keys that stand apart. */
void add_row_name_in_grid(struct buf *out, const struct table *table, const struct row *row,
                          size_t level);
void add_keys_title_in_grid(struct buf *out, const struct table *table);

/* "Self ms" */
void add_column_title(struct buf *out, const struct heading *column, enum scale unit);

/* "... 12 more rows, 3.1%" */
void add_hidden_rows(struct buf *out, const struct row_list *rows);

/* The one unit of all its times. */
enum scale table_unit(const struct table *table, const struct style *style);
