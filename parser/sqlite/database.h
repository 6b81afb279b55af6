/* An input as an SQLite database that nobody vouches for. Only its stored rows are read: no view,
 * virtual table or journal has a say, and a file that is cut gives the rows that it still has. */
#pragma once

#include <sqlite3.h>

#include "base/intern.h"
#include "base/tuples.h"
#include "parser/io/source.h"
#include "trace/trace.h"

#define DATABASE_MAGIC "SQLite format 3"

struct database {
    sqlite3 *handle;
    struct error *err;
    uint64_t size;        /* in bytes */
    uint64_t stated_size; /* by its header; 0 if that does not say */
    bool is_cut;
    struct interner tables; /* their names */

    /* What database_look_up() has been asked for: the names, and each table with its column. */
    struct interner lookups;
    struct tuples lookup_pairs;
    VEC(sqlite3_stmt *) statements; /* by pair; NULL if it has no answers */
    sqlite3_value *found;           /* by the latest */

    struct source file; /* for source_read_at() alone: the input, or a copy of it */
    bool is_copy;
    uint64_t whole_pages_size;
    sqlite3_vfs vfs;
    char vfs_name[32];
};

/* `db` must not move until it is closed, which it needs even if this fails. All later failures go
 * to `err` too. */
bool database_open(struct database *db, struct source *src, struct error *err);
/* Warns of data that lies beside or behind an open database, where SQLite is not shown it. */
void database_warn_of_unread(struct database *db, struct trace *trace);
void database_close(struct database *db);

/* With a NULL `column`, whether there is such a table. */
bool database_has(const struct database *db, const char *table, const char *column);

bool database_has_table_starting(const struct database *db, const char *start);

/* Its values are those of the columns asked for, in that order. */
struct db_row {
    sqlite3_value **values;
    int64_t id;
};

struct db_scan {
    const char *table;
    const char *const *columns; /* one that is NULL, or that the table lacks, holds nulls */
    size_t column_count;
    void (*take)(void *context, const struct db_row *row);
};

/* Takes each row of the table, if there is one, until an error is set. */
void database_scan(struct database *db, const struct db_scan *scan, void *context);
/* Adds the name of each column of the table to `names`. */
void database_list_columns(const struct database *db, const char *table, struct interner *names);

/* The value in `column` of the row that has this `id`, as a row of its own that is valid until the
 * next such call. It is null if there is none. */
struct db_row database_look_up(struct database *db, const char *table, const char *column,
                               int64_t id);

/* What db_integer() gives for any other kind of value. */
#define NO_INTEGER INT64_MIN

static inline int64_t db_integer(const struct db_row *row, int column) {
    sqlite3_value *value = row->values[column];
    bool is_integer = value && sqlite3_value_type(value) == SQLITE_INTEGER;
    return is_integer ? sqlite3_value_int64(value) : NO_INTEGER;
}

/* Any value as text, valid until the next row; STR_NULL for null. */
struct str db_text(const struct db_row *row, int column);
