/* What AMD's two databases share: tables called rocpd_STEM, whose rows are spans and refer to their
 * names by ids. A name is looked up once for each site, so the many that no span needs cost
 * nothing. */
#pragma once

#include "parser/sqlite/database.h"

/* What is read of a row. Rows that agree from AMD_NAME on share a site. */
enum amd_field {
    AMD_START,
    AMD_END,
    AMD_ID,     /* by which its correlation is found */
    AMD_DETAIL, /* a size, or the id of a range's text */
    AMD_NAME,
    AMD_PROCESS,
    AMD_THREAD, /* or a stream */
    AMD_DEVICE,
    AMD_TYPE, /* or the source of a copy */
    AMD_FIRST_ARG,
};

/* A number for each id, from two columns of a table. */
typedef VEC(struct amd_link) amd_links;

/* Zero it and set the first three fields. */
struct amd_session {
    struct trace *trace;
    struct database *db;
    struct str suffix; /* of the tables in hand; ids hold only within it */
    int64_t version;   /* of their schema */
    amd_links correlations, sizes;

    uint64_t rows; /* read so far, of all tables */
    struct buf table;
    struct interner arg_names;
};

struct amd_table {
    const char *stem, *columns[AMD_FIRST_ARG];
    /* Fills a zeroed site. It leaves the op 0 if the name is missing. */
    void (*label)(struct amd_session *s, const struct db_row *row, struct site *site);
    /* The text of a row whose site annotates; else it keeps the site's op. May be NULL. */
    struct str (*range_text)(struct amd_session *s, const struct db_row *row, struct buf *scratch);
    /* Each gives NO_INTEGER if the row has none. The second may be NULL. */
    int64_t (*correlation)(const struct amd_session *s, const struct db_row *row);
    int64_t (*bytes)(const struct amd_session *s, const struct db_row *row);
};

/* Sets `version`, and fails if it is newer than `newest`. */
bool amd_read_version(struct amd_session *s, int64_t newest);
void amd_read_spans(struct amd_session *s, const struct amd_table *table);
void amd_scan(struct amd_session *s, const char *stem, struct db_scan scan, void *context);
/* Notes what `info` shows, and frees the session. */
void amd_finish(struct amd_session *s);

/* A column of the row with this id. The text is valid until the next lookup. */
struct str amd_text(struct amd_session *s, const char *stem, const char *column, int64_t id);
int64_t amd_integer(struct amd_session *s, const char *stem, const char *column, int64_t id);

void amd_read_links(struct amd_session *s, amd_links *links, const char *stem, const char *from,
                    const char *to);
/* NO_INTEGER if there is none. */
int64_t amd_follow(const amd_links *links, int64_t id);

/* `process` may be NO_INTEGER for a device. */
void amd_set_thread(struct trace *trace, struct site *site, int64_t process, int64_t thread);
void amd_set_stream(struct trace *trace, struct site *site, int64_t process, int64_t gpu,
                    int64_t stream);
