/* The words around the tables, shared by text, Markdown and HTML. Each function adds one line
 * without its end, or nothing, as raw text for the writer to escape. */
#pragma once

#include "formats/format.h"

/* The lines above the tables and those below. Each returns false after the last. */
bool caption_heading(struct buf *out, const struct report *report, size_t index);
bool caption_note(struct buf *out, const struct report *report, const struct style *style,
                  size_t index);

void caption_table(struct buf *out, const struct report *report, const struct table *table);
void caption_column(struct buf *out, const struct column *column, enum scale unit);
/* "Op / shape" */
void caption_keys(struct buf *out, const struct report *report);
void caption_hidden(struct buf *out, const struct report *report, const struct row_list *rows);
/* Whether the gate passed. */
void caption_gate(struct buf *out, const struct report *report);

enum scale table_unit(const struct report *report, const struct table *table,
                      const struct style *style);
/* Whether a default column says nothing in this table: it is all null, or the calls are the same
 * on both sides of a diff. */
bool column_is_idle(const struct report *report, const struct table *table, size_t index);
/* Whether the user named it, to show or to sort by. */
bool column_is_chosen(const struct report *report, const struct column *column);
