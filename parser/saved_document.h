/* Takes in a saved report without holding its text. Its fields may come in any order, so the rows
 * go into the trace as they are, before it is known what they should hold. */
#pragma once

#include "base/json.h"
#include "parser/reader.h"

/* Starts zeroed. The trace has a summary and a site for each row, in the order of the file. */
struct saved_document {
    json_t *head;           /* the whole document, but that each list of rows is empty */
    VEC(size_t) table_ends; /* for each table, how many rows there are up to its last */

    /* Rows are counted from 1 through all tables, and 0 is none. */
    size_t first_without[KEY_COUNT]; /* that key among its fields */
    size_t first_faulty;             /* with a measure that is wrong, or with no time */
    const char *faulty_field;        /* NULL if it has no time */
    bit_set measures;                /* that the rows have a field for, if only a null one */
};

/* Fails only if the input is not one whole JSON value. */
bool saved_document_read(struct saved_document *document, struct source *src, struct trace *trace);
void saved_document_free(struct saved_document *document);
