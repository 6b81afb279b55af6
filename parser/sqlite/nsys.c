/* The SQLite export of Nsight Systems: a table for each kind of event, and a span for each row. */
#include <inttypes.h>

#include "parser/sqlite/nsys_tables.h"
#include "parser/sqlite/nvtx.h"
#include "parser/sqlite/schemas.h"
#include "trace/kind.h"

struct export {
    struct trace *trace;
    struct database *db;
    struct nsys_session session;
    const struct event_table *table; /* in hand */
    const char *columns[FIELD_COUNT];
    size_t column_count;
    uint64_t rows; /* read so far, of all tables */
};

/* All that tells one site from another. */
struct identity {
    int64_t owner, device, stream, type, name_id;
    uint32_t table;
    uint32_t op, name, sizes; /* strings of the trace, for an event that has its own text */
    uint32_t args[MAX_ARG_KEYS];
};

static_assert(sizeof(struct identity) == 5 * 8 + (4 + MAX_ARG_KEYS) * 4, "it must have no padding");

static void label_thread(struct export *e, struct site *site, const struct identity *id) {
    uint32_t process = nsys_process(id->owner);
    site->job = site->process = trace_printf(e->trace, "%" PRIu32, process);
    site_set(e->trace, site, KEY_PROCESS_NAME, nsys_process_name(&e->session, id->owner));
    if (site->scope == SCOPE_DEVICE) {
        site->thread = trace_printf(e->trace, "%" PRIu32 "/stream %" PRId64, process, id->stream);
        site->device =
            trace_printf(e->trace, "gpu/%" PRId64, nsys_gpu(&e->session, id->owner, id->device));
    } else {
        site->thread =
            trace_printf(e->trace, "%" PRIu32 "/%" PRIu32, process, nsys_thread(id->owner));
        site_set(e->trace, site, KEY_THREAD_NAME, nsys_thread_name(&e->session, id->owner));
    }
    site->track = trace_track_of(e->trace, site, false);
}

static void label(struct export *e, struct site *site, const struct identity *id,
                  const struct event *event) {
    struct trace *trace = e->trace;
    site->scope = event->scope;
    site->annotates = e->table->annotates;
    site_name(trace, site, event->op);
    if (event->name.at && set_has(trace->request->keys, KEY_NAME))
        site_set(trace, site, KEY_NAME, event->name);
    site_set_args(e->trace, site, id->args);
    site_set(trace, site, KEY_CATEGORY, str_of(e->table->category));
    if (e->table->moves_memory)
        site_set_kind(trace, site, KIND_MEMORY);
    label_thread(e, site, id);
    nvtx_set_signature(trace, site, trace_text(trace, id->sizes));
}

static struct str arg_text(const struct export *e, const struct db_row *row, int column) {
    static const char *const of_strings[] = {"shortName", "mangledName", "demangledName", NULL};
    if (str_among(str_of(e->columns[column]), of_strings))
        return nsys_string(&e->session, db_integer(row, column));
    return db_text(row, column);
}

/* With PyTorch's details, the whole text differs for every call, so it counts only on request. */
static void identify_text(struct trace *trace, const struct event *event, struct identity *id) {
    id->op = trace_string(trace, event->op);
    if (set_has(trace->request->keys, KEY_NAME))
        id->name = trace_string(trace, event->name);
    if (trace->request->keys & SHAPE_KEYS)
        id->sizes = trace_string(trace, event->sizes);
}

static uint32_t find_site(struct export *e, const struct db_row *row, const struct event *event) {
    struct trace *trace = e->trace;
    struct identity id = {.owner = db_integer(row, OWNER),
                          .type = db_integer(row, TYPE),
                          .table = (uint32_t)(e->table - event_tables)};
    if (event->has_own_text)
        identify_text(trace, event, &id);
    else
        id.name_id = db_integer(row, NAME_ID);
    if (event->scope == SCOPE_DEVICE) {
        int64_t device = db_integer(row, DEVICE), stream = db_integer(row, STREAM);
        id.device = MAX(device, 0);
        id.stream = MAX(stream, 0);
    }
    for (int column = FIRST_ARG; column < (int)e->column_count; column++)
        id.args[column - FIRST_ARG] = trace_string(trace, arg_text(e, row, column));

    uint32_t index;
    struct site *site = trace_find_site(trace, SITES_OF_READER, BYTES_OF(id), &index);
    if (site)
        label(e, site, &id, event);
    return index;
}

static void add_numbers(struct export *e, const struct db_row *row, struct span *span) {
    int64_t correlation = e->columns[CORRELATION] ? db_integer(row, CORRELATION) : NO_INTEGER;
    int64_t bytes = e->columns[BYTES] ? db_integer(row, BYTES) : NO_INTEGER;
    if (correlation > 0)
        span_set_number(e->trace, span, NUMBER_CORRELATION, correlation);
    if (bytes >= 0)
        span_set_number(e->trace, span, NUMBER_BYTES, bytes);
}

static void leave_out(struct export *e, const struct db_row *row, enum warning_kind kind,
                      const char *why, struct str op) {
    warn(&e->trace->warnings, kind, "%s: table %s, row %" PRId64 ": %s '%.*s'", e->trace->path,
         e->table->name, row->id, why, STR_BRIEF(op));
}

static void take_event(void *context, const struct db_row *row) {
    struct export *e = context;
    struct event event;
    if (!e->table->describe(&e->session, row, &event))
        return;
    int64_t start = db_integer(row, START), end = db_integer(row, END);
    if (!event.op.at) {
        leave_out(e, row, WARN_BAD_EVENT, "StringIds lacks its name", db_text(row, NAME_ID));
    } else if (end == NO_INTEGER && e->table->annotates) {
        enum warning_kind kind = event.scope == SCOPE_ASYNC ? WARN_ORPHAN_ASYNC : WARN_ORPHAN_PUSH;
        leave_out(e, row, kind, "no end for the range", event.op);
    } else if (start <= -DECIMAL_LIMIT || end >= DECIMAL_LIMIT || end < start) {
        leave_out(e, row, WARN_BAD_EVENT, "impossible times for", event.op);
    } else {
        struct span span = {start, end - start, ++e->rows, find_site(e, row, &event)};
        add_numbers(e, row, &span);
        span_list *spans = &e->trace->tracks.at[span_site(e->trace, &span)->track].spans;
        vec_push(spans, span);
    }
}

/* Any column can be an arg.NAME. */
static void read_table(struct export *e, const struct event_table *table) {
    char *const *arg_keys = e->trace->request->arg_keys;
    e->table = table;
    memcpy(e->columns, table->columns, sizeof table->columns);
    if (!set_has(e->trace->request->numbers, NUMBER_CORRELATION))
        e->columns[CORRELATION] = NULL;
    if (!set_has(e->trace->request->numbers, NUMBER_BYTES))
        e->columns[BYTES] = NULL;
    e->column_count = FIRST_ARG;
    for (size_t i = 0; i < MAX_ARG_KEYS && arg_keys[i]; i++)
        e->columns[e->column_count++] = arg_keys[i] + strlen(ARG_PREFIX);
    database_scan(e->db, &(struct db_scan){table->name, e->columns, e->column_count, take_event},
                  e);
}

static void note_arg_names(struct export *e) {
    struct interner names = {0};
    for (size_t i = 0; i < EVENT_TABLES; i++)
        if (database_has(e->db, event_tables[i].name, NULL))
            database_list_columns(e->db, event_tables[i].name, &names);
    origin_note_list(e->trace->origins.at, FACT_DETAIL, "args", &names);
    intern_free(&names);
}

bool nsys_fits(const struct database *db) {
    for (size_t i = 0; i < EVENT_TABLES; i++)
        if (database_has(db, event_tables[i].name, NULL))
            return true;
    return database_has(db, "TARGET_INFO_SESSION_START_TIME", NULL);
}

void nsys_read(struct database *db, struct trace *trace) {
    struct export e = {trace, db};
    nsys_session_read(&e.session, db, trace);
    for (size_t i = 0; i < EVENT_TABLES; i++)
        read_table(&e, &event_tables[i]);
    if (trace->request->arg_names)
        note_arg_names(&e);
    nsys_session_free(&e.session);
}
