#include "cli/export/row_writer.h"

#include <inttypes.h>
#include <sqlite3.h>

#include "formats/csv.h"

enum { FLUSH_SIZE = 1 << 18 };

static void flush(struct row_writer *w) {
    output_write(w->output, buf_str(&w->pending));
    w->pending.len = 0;
}

/* DuckDB learns from the first rows whether a file has quotes, so the texts of rows all do. */
static void add_line(struct row_writer *w, const field_list *row, bool is_header) {
    vec_each (field, row) {
        if (is_header || field->type == CELL_TEXT)
            csv_add_text(&w->pending, field->text, !is_header);
        else if (field->type == CELL_INTEGER)
            buf_printf(&w->pending, "%" PRId64, field->integer);
        else if (field->type == CELL_REAL)
            buf_printf(&w->pending, "%.15g", field->real);
        buf_putc(&w->pending, field == &vec_last(row) ? '\n' : ',');
    }
    if (w->pending.len >= FLUSH_SIZE)
        flush(w);
}

static bool check(struct row_writer *w, int status) {
    return status == SQLITE_OK || status == SQLITE_DONE ||
           error_set(w->err, "%s: cannot write: %s", w->output->path, sqlite3_errmsg(w->database));
}

static bool execute(struct row_writer *w, const char *sql) {
    return check(w, sqlite3_exec(w->database, sql, NULL, NULL, NULL));
}

/* The file takes its place only when it is whole, so it needs no journal. */
static bool begin_database(struct row_writer *w, const field_list *header) {
    static const char *const types[] = {
        [CELL_INTEGER] = "INTEGER", [CELL_REAL] = "REAL", [CELL_TEXT] = "TEXT"};
    const char *path = destination_temporary(&w->output->destination);
    if (!path || w->output->compressor)
        return error_set(w->err, "%s: a database must be a plain file", w->output->path);
    struct buf create = {0}, insert = {0};
    buf_puts(&create,
             "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN; CREATE TABLE spans (");
    buf_puts(&insert, "INSERT INTO spans VALUES (");
    vec_each (column, header) {
        char *name = mem_check(sqlite3_mprintf("\"%.*w\"", (int)column->text.len, column->text.at));
        char end = column == &vec_last(header) ? ')' : ',';
        buf_printf(&create, "%s %s%s%c", name, types[column->type],
                   column == header->at ? " PRIMARY KEY" : "", end);
        buf_printf(&insert, "?%c", end);
        sqlite3_free(name);
    }
    bool ok = check(w, sqlite3_open(path, &w->database)) && execute(w, buf_cstr(&create)) &&
              check(w, sqlite3_prepare_v2(w->database, buf_cstr(&insert), -1, &w->insertion, NULL));
    vec_free(&create);
    vec_free(&insert);
    return ok;
}

static void insert(struct row_writer *w, const field_list *row) {
    int number = 0;
    vec_each (field, row) {
        number++;
        if (field->type == CELL_INTEGER)
            sqlite3_bind_int64(w->insertion, number, field->integer);
        else if (field->type == CELL_REAL)
            sqlite3_bind_double(w->insertion, number, field->real);
        else /* a null pointer makes a null */
            sqlite3_bind_text(w->insertion, number, field->text.at, (int)field->text.len,
                              SQLITE_STATIC);
    }
    check(w, sqlite3_step(w->insertion));
    sqlite3_reset(w->insertion);
}

bool row_writer_begin(struct row_writer *w, const field_list *header, bool as_database) {
    if (as_database)
        return begin_database(w, header);
    add_line(w, header, true);
    return true;
}

void row_writer_add(struct row_writer *w, const field_list *row) {
    if (failed(w->err) || w->output->failure != 0)
        return;
    if (w->database)
        insert(w, row);
    else
        add_line(w, row, false);
}

void row_writer_end(struct row_writer *w) {
    sqlite3_finalize(w->insertion);
    if (!failed(w->err) && w->database)
        execute(w, "COMMIT");
    else if (!failed(w->err))
        flush(w);
    sqlite3_close(w->database);
    vec_free(&w->pending);
}
