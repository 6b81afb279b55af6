/* What a writer of rows needs of CSV. */
#pragma once

#include "base/buf.h"

/* Adds a cell of text, such that no spreadsheet runs it. STR_NULL adds nothing. */
void csv_add_text(struct buf *out, struct str text, bool always_quotes);
