#include "parser/sqlite/database.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HEADER_SIZE = 100, MAX_VALUE_MIB = 64 };

/* SQLite opens files by name, which standard input and a nameless copy lack. So it gets a file
 * system of its own, in which every name stands for this one input. */

struct open_file {
    sqlite3_file base;
    struct database *db;
};

static int file_read(sqlite3_file *file, void *to, int size, sqlite3_int64 offset) {
    struct database *db = ((struct open_file *)file)->db;
    if ((uint64_t)offset + (uint64_t)size > db->size) {
        memset(to, 0, (size_t)size);
        return SQLITE_IOERR_SHORT_READ;
    }
    bool is_read = source_read_at(&db->file, to, (size_t)size, (uint64_t)offset, db->err);
    return is_read ? SQLITE_OK : SQLITE_IOERR_READ;
}

static int file_size(sqlite3_file *file, sqlite3_int64 *size) {
    *size = (sqlite3_int64)((struct open_file *)file)->db->whole_pages_size;
    return SQLITE_OK;
}

static int file_close(MAYBE_UNUSED sqlite3_file *file) {
    return SQLITE_OK;
}

static int file_control(MAYBE_UNUSED sqlite3_file *file, MAYBE_UNUSED int request,
                        MAYBE_UNUSED void *argument) {
    return SQLITE_NOTFOUND;
}

/* With this, SQLite takes no locks and looks for no journal. */
static int file_characteristics(MAYBE_UNUSED sqlite3_file *file) {
    return SQLITE_IOCAP_IMMUTABLE;
}

static int file_open(sqlite3_vfs *vfs, MAYBE_UNUSED const char *name, sqlite3_file *file, int flags,
                     int *granted) {
    static const sqlite3_io_methods methods = {
        .iVersion = 1,
        .xClose = file_close,
        .xRead = file_read,
        .xFileSize = file_size,
        .xFileControl = file_control,
        .xDeviceCharacteristics = file_characteristics,
    };
    bool is_input = flags & SQLITE_OPEN_MAIN_DB;
    *(struct open_file *)file = (struct open_file){{is_input ? &methods : NULL}, vfs->pAppData};
    if (granted)
        *granted = flags;
    return is_input ? SQLITE_OK : SQLITE_CANTOPEN;
}

static int full_path(MAYBE_UNUSED sqlite3_vfs *vfs, const char *name, int size, char *out) {
    sqlite3_snprintf(size, out, "%s", name);
    return SQLITE_OK;
}

static void register_file_system(struct database *db) {
    snprintf(db->vfs_name, sizeof db->vfs_name, "opstat-%p", (void *)db);
    db->vfs = (sqlite3_vfs){.iVersion = 1,
                            .szOsFile = sizeof(struct open_file),
                            .mxPathname = sizeof db->vfs_name,
                            .zName = db->vfs_name,
                            .pAppData = db,
                            .xOpen = file_open,
                            .xFullPathname = full_path};
    sqlite3_vfs_register(&db->vfs, false);
}

/* A pipe or a compressed file cannot be read out of order. */
static bool copy_input(struct database *db, struct source *src) {
    enum { STEP = 64 << 10 };
    const char *folder = getenv("TMPDIR");
    if (!folder || !*folder)
        folder = P_tmpdir;
    struct buf path = {0};
    buf_printf(&path, "%s/opstat-XXXXXX", folder);
    db->file = (struct source){.fd = mkstemp((char *)buf_cstr(&path))};
    db->is_copy = db->file.fd >= 0;
    bool is_written = db->is_copy && unlink(path.at) == 0;
    for (struct str next; is_written && (next = source_peek(src, STEP)).len > 0;) {
        ssize_t written = write(db->file.fd, next.at, next.len);
        is_written = written > 0;
        source_skip(src, is_written ? (size_t)written : 0);
    }
    if (!is_written)
        error_set(db->err, "cannot copy the database to %s: %s; set TMPDIR to another folder",
                  folder, strerror(errno));
    vec_free(&path);
    db->size = src->offset;
    return is_written && source_check(src, db->err);
}

static uint64_t big_endian(const char *at, size_t size) {
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | (unsigned char)at[i];
    return value;
}

static void measure(struct database *db, const char header[HEADER_SIZE]) {
    enum { PAGE_SIZE_AT = 16, CHANGES_AT = 24, PAGE_COUNT_AT = 28, COUNT_VALID_FOR_AT = 92 };
    uint64_t page_size = big_endian(header + PAGE_SIZE_AT, 2);
    if (page_size <= 1)
        page_size = 1 << 16;
    db->whole_pages_size = db->size - db->size % page_size;
    bool states_count = memcmp(header + CHANGES_AT, header + COUNT_VALID_FOR_AT, 4) == 0;
    db->stated_size = states_count ? big_endian(header + PAGE_COUNT_AT, 4) * page_size : 0;
    db->is_cut = db->stated_size > db->size;
}

/* In a file that is cut, a missing page looks like corruption, and is no failure. */
static bool check(struct database *db, int status) {
    if (status == SQLITE_OK)
        return true;
    if (status == SQLITE_NOMEM) /* SQLite asks for as much as a damaged row claims */
        return error_set(db->err, "the database is corrupt, or there is too little memory for it");
    if (status == SQLITE_TOOBIG)
        return error_set(db->err, "a value is longer than the limit of %d MiB", MAX_VALUE_MIB);
    if (status == SQLITE_CORRUPT && db->is_cut)
        return true;
    return error_set(db->err, "the database is corrupt (%s); export it again",
                     sqlite3_errstr(status));
}

static bool connect_safely(struct database *db) {
    register_file_system(db);
    int flags = SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX;
    if (!check(db, sqlite3_open_v2("input", &db->handle, flags, db->vfs_name)))
        return false;
    sqlite3_limit(db->handle, SQLITE_LIMIT_LENGTH, MAX_VALUE_MIB << 20);
    sqlite3_db_config(db->handle, SQLITE_DBCONFIG_TRUSTED_SCHEMA, false, NULL);
    sqlite3_drop_modules(db->handle, NULL);
    /* Despite its name, the second makes SQLite do with those pages and tables that are there. */
    const char *setup = db->is_cut ? "PRAGMA cell_size_check = ON; PRAGMA writable_schema = ON"
                                   : "PRAGMA cell_size_check = ON; SELECT 1 FROM sqlite_master";
    return check(db, sqlite3_exec(db->handle, setup, NULL, NULL, NULL));
}

static void take_table_name(void *context, const struct db_row *row) {
    if (str_is(db_text(row, 0), "table"))
        intern(context, db_text(row, 1));
}

bool database_open(struct database *db, struct source *src, struct error *err) {
    *db = (struct database){.err = err, .size = src->plain_size, .file = *src};
    struct str head = source_peek(src, HEADER_SIZE);
    if (!str_starts(head, DATABASE_MAGIC))
        return error_set_kind(err, ERROR_UNRECOGNISED, "this is not an SQLite database");
    if (head.len < HEADER_SIZE)
        return error_set(err, "the database is cut short within its header");
    char header[HEADER_SIZE];
    memcpy(header, head.at, sizeof header);
    if (src->plain_size == 0 && !copy_input(db, src))
        return false;
    measure(db, header);
    if (connect_safely(db))
        database_scan(db,
                      &(struct db_scan){"sqlite_master", (const char *[]){"type", "name"}, 2,
                                        take_table_name},
                      &db->tables);
    return !failed(err);
}

void database_close(struct database *db) {
    vec_each (statement, &db->statements)
        sqlite3_finalize(*statement);
    vec_free(&db->statements);
    intern_free(&db->lookups);
    tuples_free(&db->lookup_pairs);
    intern_free(&db->tables);
    sqlite3_value_free(db->found);
    sqlite3_close(db->handle);
    if (db->vfs.zName)
        sqlite3_vfs_unregister(&db->vfs);
    if (db->is_copy)
        close(db->file.fd);
}

static bool has_second_database(struct database *db) {
    char magic[sizeof DATABASE_MAGIC - 1];
    return db->stated_size > 0 && db->stated_size + sizeof magic <= db->size &&
           source_read_at(&db->file, magic, sizeof magic, db->stated_size, db->err) &&
           memcmp(magic, DATABASE_MAGIC, sizeof magic) == 0;
}

void database_warn_of_unread(struct database *db, struct trace *trace) {
    if (has_second_database(db))
        warn(&trace->warnings, WARN_LOST_EVENTS,
             "%s: byte %" PRIu64
             ": a second database begins here, and is not read; give it as a file of its own",
             trace->path, db->stated_size);
    static const char *const endings[] = {"-wal", "-journal"};
    for (size_t i = 0; i < ARRAY_LEN(endings); i++) {
        struct str journal =
            trace_text(trace, trace_printf(trace, "%s%s", trace->path, endings[i]));
        struct stat status;
        if (journal.at && stat(journal.at, &status) == 0 && status.st_size > 0)
            warn(&trace->warnings, WARN_LOST_EVENTS,
                 "%s: %s holds changes that are not in the database yet; let its writer finish, or "
                 "run: sqlite3 FILE 'pragma wal_checkpoint'",
                 trace->path, journal.at);
    }
}

bool database_has(const struct database *db, const char *table, const char *column) {
    /* It denies that a view is a table. */
    return sqlite3_table_column_metadata(db->handle, "main", table, column, NULL, NULL, NULL, NULL,
                                         NULL) == SQLITE_OK;
}

bool database_has_table_starting(const struct database *db, const char *start) {
    vec_each (name, &db->tables.strings)
        if (str_starts(*name, start))
            return true;
    return false;
}

struct scanning {
    struct database *db;
    const struct db_scan *scan;
    void *context;
    int64_t latest_id;
};

/* The SQL function take(). Its arguments are a row's values, and then the row's id. */
static void take_row(sqlite3_context *call, int count, sqlite3_value **values) {
    struct scanning *s = sqlite3_user_data(call);
    struct db_row row = {values, sqlite3_value_int64(values[count - 1])};
    /* Pages that are linked twice would repeat their rows almost without end. */
    bool is_in_order = row.id > s->latest_id;
    s->latest_id = row.id;
    if (is_in_order)
        s->scan->take(s->context, &row);
    if (!is_in_order || failed(s->db->err))
        sqlite3_result_error_code(call, SQLITE_CORRUPT);
}

/* The rows go to a function. As results of the query, an export takes 34% longer to read. */
static char *scanning_query(const struct database *db, const struct db_scan *scan) {
    sqlite3_str *sql = sqlite3_str_new(db->handle);
    sqlite3_str_appendf(sql, "SELECT 1 FROM \"%w\" NOT INDEXED WHERE take(", scan->table);
    for (size_t i = 0; i < scan->column_count; i++) {
        const char *column = scan->columns[i];
        if (column && database_has(db, scan->table, column))
            sqlite3_str_appendf(sql, "\"%w\", ", column);
        else
            sqlite3_str_appendall(sql, "NULL, ");
    }
    sqlite3_str_appendall(sql, "_rowid_)");
    return mem_check(sqlite3_str_finish(sql));
}

void database_scan(struct database *db, const struct db_scan *scan, void *context) {
    if (failed(db->err) || !database_has(db, scan->table, NULL))
        return;
    struct scanning scanning = {db, scan, context, INT64_MIN};
    char *query = scanning_query(db, scan);
    int status = sqlite3_create_function(db->handle, "take", -1, SQLITE_UTF8 | SQLITE_DIRECTONLY,
                                         &scanning, take_row, NULL, NULL);
    if (status == SQLITE_OK)
        status = sqlite3_exec(db->handle, query, NULL, NULL, NULL);
    sqlite3_free(query);
    if (failed(db->err) || !check(db, status))
        error_locate(db->err, "table %s", scan->table);
}

void database_list_columns(const struct database *db, const char *table, struct interner *names) {
    char *text = mem_check(sqlite3_mprintf("SELECT * FROM \"%w\"", table));
    sqlite3_stmt *statement = NULL;
    sqlite3_prepare_v2(db->handle, text, -1, &statement, NULL);
    for (int i = 0; i < sqlite3_column_count(statement); i++)
        intern(names, str_of(sqlite3_column_name(statement, i)));
    sqlite3_finalize(statement);
    sqlite3_free(text);
}

static sqlite3_stmt *prepare_lookup(struct database *db, const char *table, const char *column) {
    if (!database_has(db, table, column) || !database_has(db, table, "id"))
        return NULL;
    char *query =
        mem_check(sqlite3_mprintf("SELECT \"%w\" FROM \"%w\" WHERE id = ?", column, table));
    sqlite3_stmt *statement = NULL;
    check(db, sqlite3_prepare_v2(db->handle, query, -1, &statement, NULL));
    sqlite3_free(query);
    return statement;
}

static sqlite3_stmt *lookup_statement(struct database *db, const char *table, const char *column) {
    uint32_t names[] = {intern(&db->lookups, str_of(table)), intern(&db->lookups, str_of(column))};
    size_t index = tuples_number(&db->lookup_pairs, names, ARRAY_LEN(names)) - 1;
    if (index == db->statements.len)
        vec_push(&db->statements, prepare_lookup(db, table, column));
    return db->statements.at[index];
}

struct db_row database_look_up(struct database *db, const char *table, const char *column,
                               int64_t id) {
    sqlite3_value_free(db->found);
    db->found = NULL;
    sqlite3_stmt *statement = lookup_statement(db, table, column);
    if (statement) {
        sqlite3_bind_int64(statement, 1, id);
        if (sqlite3_step(statement) == SQLITE_ROW)
            db->found = mem_check(sqlite3_value_dup(sqlite3_column_value(statement, 0)));
        check(db, sqlite3_reset(statement));
    }
    return (struct db_row){&db->found, id};
}

struct str db_text(const struct db_row *row, int column) {
    sqlite3_value *value = row->values[column];
    const char *text = value ? (const char *)sqlite3_value_text(value) : NULL;
    return (struct str){text, text ? (size_t)sqlite3_value_bytes(value) : 0};
}
