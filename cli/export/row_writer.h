/* Writes one flat table a row at a time: as CSV, or as the table `spans` of an SQLite database. */
#pragma once

#include "base/table.h"
#include "cli/output.h"

/* Its type is that of a cell, but its text may hold any bytes. */
struct field {
    enum cell_type type;
    int64_t integer;
    double real;
    struct str text;
};
typedef VEC(struct field) field_list;

/* Zero it and set the first two fields. The output is open. */
struct row_writer {
    struct output *output;
    struct error *err;

    struct buf pending;
    struct sqlite3 *database; /* NULL for CSV */
    struct sqlite3_stmt *insertion;
};

/* Each field of the header has the name of a column as its text, and the type of its values. */
bool row_writer_begin(struct row_writer *w, const field_list *header, bool as_database);
void row_writer_add(struct row_writer *w, const field_list *row);
/* Completes the table unless the error is set, and frees the writer. */
void row_writer_end(struct row_writer *w);
