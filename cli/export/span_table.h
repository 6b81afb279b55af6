/* Makes a row of each selected span, while the walk hands them out. */
#pragma once

#include "cli/export/row_writer.h"
#include "stats/query.h"
#include "stats/report/column.h"

/* Starts zeroed, but for its writer. It takes one trace at a time. */
struct span_table {
    struct row_writer writer;
    column_list columns;
    uint64_t rows;

    int64_t earlier_spans;     /* of other traces, so that ids differ */
    VEC(int64_t) ancestors;    /* by depth: the id of the latest span there */
    VEC(struct span_row) held; /* until their columns are known */
    field_list fields;         /* scratch */
};

/* Adds to the query what the table needs. Fails if one of `columns` is not of a single span. */
bool span_table_prepare(struct span_table *table, struct query *query, const column_list *columns,
                        struct error *err);
/* Writes the header. */
bool span_table_begin(struct span_table *table, const struct query *query, bool as_database);
/* Ends its writer too. */
void span_table_free(struct span_table *table);
