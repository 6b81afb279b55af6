/* Opens an SQLite database, and tells by its tables whose it is. */
#include <inttypes.h>

#include "parser/reader.h"
#include "parser/sqlite/schemas.h"

extern const struct reader nsys_reader, rocpd_reader, rpd_reader;

static const struct schema {
    const struct reader *reader;
    bool (*fits)(const struct database *db);
    void (*read)(struct database *db, struct trace *trace);
} schemas[] = {
    {&nsys_reader, nsys_fits, nsys_read},
    {&rocpd_reader, rocpd_fits, rocpd_read},
    {&rpd_reader, rpd_fits, rpd_read},
};

static const char *why_unknown(const struct database *db) {
    if (db->is_cut)
        return "is cut short, before any table that opstat knows";
    if (database_has(db, "KERN", NULL) || database_has(db, "HIP", NULL))
        return "is from the first rocprof; give the results.json beside it";
    if (database_has_table_starting(db, "compute_"))
        return "holds the counters of rocprof-compute; record with rocprofv3 --kernel-trace";
    return "is not from `nsys export --type sqlite`, rocprofv3 or rocmProfileData";
}

static void read_tables(struct database *db, const char *format, struct trace *trace) {
    database_warn_of_unread(db, trace);
    if (db->is_cut)
        warn(&trace->warnings, WARN_TRUNCATED,
             "%s: byte %" PRIu64 ": the file ends before its tables do", trace->path, db->size);
    const struct schema *schema = schemas, *end = schemas + ARRAY_LEN(schemas);
    while (schema < end && !schema->fits(db))
        schema++;
    if (schema == end) {
        error_set_kind(trace->err, ERROR_UNRECOGNISED, "this SQLite database %s", why_unknown(db));
    } else if (format && strcmp(format, schema->reader->name) != 0) {
        error_set_kind(trace->err, ERROR_UNRECOGNISED, "this SQLite database is %s",
                       schema->reader->help);
    } else {
        reader_claim(schema->reader, trace);
        schema->read(db, trace);
    }
}

static void read_database(struct source *src, const struct read_options *options,
                          struct trace *trace) {
    struct database db;
    trace->place_unit = PLACE_ROW;
    if (database_open(&db, src, trace->err))
        read_tables(&db, options->format, trace);
    database_close(&db);
}

static enum likeness probe(struct str head) {
    return str_starts(head, DATABASE_MAGIC) ? CERTAIN : UNLIKE;
}

/* The head of a database need not show its tables, so the first probes for all. */
const struct reader nsys_reader = {"nsys", "Nsight Systems' SQLite export", .probe = probe,
                                   .read = read_database};
const struct reader rocpd_reader = {"rocpd", "rocprofv3's database", .read = read_database,
                                    .precedence = AFTER_OLDER_FORMATS};
const struct reader rpd_reader = {"rpd", "rocmProfileData's database", .read = read_database,
                                  .precedence = AFTER_OLDER_FORMATS};
