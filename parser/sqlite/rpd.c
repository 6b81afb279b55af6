/* The .rpd file of rocmProfileData: a table of calls, one of device work, and one that ties them.
 */
#include "parser/sqlite/amd.h"
#include "parser/sqlite/schemas.h"
#include "trace/kind.h"

enum { NEWEST_VERSION = 3, FIRST_WITH_USTRING = 3 };

static bool is_tracers_own(struct str name) {
    return str_is(name, "BLOCKING") || str_is(name, "rpdflush") || str_ends(name, "::writeRows") ||
           str_ends(name, "_callback");
}

static void label_call(struct amd_session *s, const struct db_row *row, struct site *site) {
    amd_set_thread(s->trace, site, db_integer(row, AMD_PROCESS), db_integer(row, AMD_THREAD));
    site_name(s->trace, site, amd_text(s, "string", "string", db_integer(row, AMD_NAME)));
    struct str name = trace_text(s->trace, site->op);
    site->scope = is_tracers_own(name) ? SCOPE_OTHER : SCOPE_HOST;
    site->annotates = str_is(name, "UserMarker");
}

static struct str range_text(struct amd_session *s, const struct db_row *row,
                             MAYBE_UNUSED struct buf *scratch) {
    return amd_text(s, s->version >= FIRST_WITH_USTRING ? "ustring" : "string", "string",
                    db_integer(row, AMD_DETAIL));
}

static void label_op(struct amd_session *s, const struct db_row *row, struct site *site) {
    struct trace *trace = s->trace;
    amd_set_stream(trace, site, NO_INTEGER, db_integer(row, AMD_DEVICE),
                   db_integer(row, AMD_THREAD));
    site_set(trace, site, KEY_CATEGORY, amd_text(s, "string", "string", db_integer(row, AMD_TYPE)));
    struct str type = trace_text(trace, site->category);
    struct str description = amd_text(s, "string", "string", db_integer(row, AMD_NAME));
    site_name(trace, site, description.at && description.len == 0 ? type : description);
    if (str_starts(type, "Copy") || str_starts(type, "Fill") || str_starts(type, "MEMORY_COPY"))
        site_set_kind(trace, site, KIND_MEMORY);
}

static int64_t own_id(MAYBE_UNUSED const struct amd_session *s, const struct db_row *row) {
    return db_integer(row, AMD_ID);
}

static int64_t launch_id(const struct amd_session *s, const struct db_row *row) {
    return amd_follow(&s->correlations, db_integer(row, AMD_ID));
}

static int64_t copy_size(const struct amd_session *s, const struct db_row *row) {
    return amd_follow(&s->sizes, launch_id(s, row));
}

/* clang-format off */
static const struct amd_table tables[] = {
    {"api", {"start", "end", "id", "args_id", "apiName_id", "pid", "tid"}, label_call, range_text, own_id},
    {"op", {"start", "end", "id", NULL, "description_id", NULL, "queueId", "gpuId", "opType_id"},
     label_op, NULL, launch_id, copy_size},
};
/* clang-format on */

bool rpd_fits(const struct database *db) {
    return database_has(db, "rocpd_api", NULL) && database_has(db, "rocpd_op", NULL);
}

void rpd_read(struct database *db, struct trace *trace) {
    struct amd_session s = {trace, db, str_of("")};
    bit_set wanted = trace->request->numbers;
    if (amd_read_version(&s, NEWEST_VERSION)) {
        if (wanted & (BIT(NUMBER_CORRELATION) | BIT(NUMBER_BYTES)))
            amd_read_links(&s, &s.correlations, "api_ops", "op_id", "api_id");
        if (set_has(wanted, NUMBER_BYTES))
            amd_read_links(&s, &s.sizes, "copyapi", "api_ptr_id", "size");
        for (size_t i = 0; i < ARRAY_LEN(tables); i++)
            amd_read_spans(&s, &tables[i]);
    }
    amd_finish(&s);
}
