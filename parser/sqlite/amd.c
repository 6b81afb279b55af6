#include "parser/sqlite/amd.h"

#include <inttypes.h>

#include "parser/sqlite/nvtx.h"

/* Valid until the next call. */
static const char *table_name(struct amd_session *s, const char *stem) {
    s->table.len = 0;
    buf_puts(&s->table, "rocpd_");
    buf_puts(&s->table, stem);
    buf_add(&s->table, s->suffix);
    return buf_cstr(&s->table);
}

void amd_scan(struct amd_session *s, const char *stem, struct db_scan scan, void *context) {
    char *name = str_copy(str_of(table_name(s, stem)));
    scan.table = name;
    database_scan(s->db, &scan, context);
    free(name);
}

struct str amd_text(struct amd_session *s, const char *stem, const char *column, int64_t id) {
    struct db_row row = database_look_up(s->db, table_name(s, stem), column, id);
    return db_text(&row, 0);
}

int64_t amd_integer(struct amd_session *s, const char *stem, const char *column, int64_t id) {
    struct db_row row = database_look_up(s->db, table_name(s, stem), column, id);
    return db_integer(&row, 0);
}

static void take_version(void *context, const struct db_row *row) {
    struct str version = db_text(row, 1);
    if (str_is(db_text(row, 0), "schema_version"))
        decimal_count(str_take_digits(&version), context);
}

bool amd_read_version(struct amd_session *s, int64_t newest) {
    amd_scan(s, "metadata",
             (struct db_scan){NULL, (const char *[]){"tag", "value"}, 2, take_version},
             &s->version);
    return s->version <= newest ||
           error_set_kind(s->trace->err, ERROR_UNRECOGNISED,
                          "this database has version %" PRId64
                          " of its schema, and opstat reads up to %" PRId64
                          "; give the profiler's CSV files or its Chrome or Perfetto trace",
                          s->version, newest);
}

/* Links */

struct amd_link {
    int64_t from, to;
};

static inline bool precedes(const struct amd_link *a, const struct amd_link *b) {
    return a->from < b->from;
}

#define SORT_ITEM struct amd_link
#define SORT_PRECEDES precedes
#include "base/merge_sort.h"

static void take_link(void *context, const struct db_row *row) {
    amd_links *links = context;
    vec_push(links, (struct amd_link){db_integer(row, 0), db_integer(row, 1)});
}

void amd_read_links(struct amd_session *s, amd_links *links, const char *stem, const char *from,
                    const char *to) {
    links->len = 0;
    amd_scan(s, stem, (struct db_scan){NULL, (const char *[]){from, to}, 2, take_link}, links);
    if (links->len > 0)
        merge_sort(links->at, links->len);
}

int64_t amd_follow(const amd_links *links, int64_t id) {
    if (links->len == 0)
        return NO_INTEGER;
    /* Ids mostly count up by one. Guessing so saves 5% of the benchmark. */
    uint64_t guess = (uint64_t)id - (uint64_t)vec_last(links).from + (links->len - 1);
    if (guess < links->len && links->at[guess].from == id)
        return links->at[guess].to;
    struct amd_link *end = links->at + links->len;
    const struct amd_link *found = sort_lower_bound(links->at, end, &(struct amd_link){id});
    return found < end && found->from == id ? found->to : NO_INTEGER;
}

/* Spans */

void amd_set_thread(struct trace *trace, struct site *site, int64_t process, int64_t thread) {
    site->process = trace_printf(trace, "%" PRId64, MAX(process, 0));
    site->thread = trace_printf(trace, "%" PRId64 "/%" PRId64, MAX(process, 0), MAX(thread, 0));
}

void amd_set_stream(struct trace *trace, struct site *site, int64_t process, int64_t gpu,
                    int64_t stream) {
    site->scope = SCOPE_DEVICE;
    site->process = process != NO_INTEGER ? trace_printf(trace, "%" PRId64, process) : 0;
    site->device = gpu != NO_INTEGER ? trace_printf(trace, "gpu/%" PRId64, gpu) : 0;
    site->thread = trace_printf(trace, "%" PRId64 "/%" PRId64, MAX(gpu, 0), MAX(stream, 0));
}

struct scanning {
    struct amd_session *session;
    const struct amd_table *table;
    const char *columns[AMD_FIRST_ARG + MAX_ARG_KEYS];
    size_t arg_count;
    uint32_t job;
    struct buf scratch;
};

static uint32_t find_site(struct scanning *scan, const struct db_row *row) {
    struct trace *trace = scan->session->trace;
    struct {
        const char *stem;
        int64_t job, fields[AMD_FIRST_ARG - AMD_NAME];
        uint32_t args[MAX_ARG_KEYS];
    } identity;
    memset(&identity, 0, sizeof identity);
    identity.stem = scan->table->stem;
    identity.job = scan->job;
    for (int field = AMD_NAME; field < AMD_FIRST_ARG; field++)
        identity.fields[field - AMD_NAME] = scan->columns[field] ? db_integer(row, field) : 0;
    for (size_t i = 0; i < scan->arg_count; i++)
        identity.args[i] = trace_string(trace, db_text(row, AMD_FIRST_ARG + (int)i));
    uint32_t index;
    struct site *site = trace_find_site(trace, SITES_OF_READER, BYTES_OF(identity), &index);
    if (site) {
        scan->table->label(scan->session, row, site);
        site->job = scan->job;
        site_set_args(trace, site, identity.args);
        if (site->op == 0 || site->annotates)
            site->role = ROLE_NONE; /* it has no spans itself */
        else
            site->track = trace_track_of(trace, site, false);
    }
    return index;
}

/* All ranges of a thread have one name, so each text gets a copy of that site. */
static uint32_t find_range_site(struct scanning *scan, const struct db_row *row, uint32_t common) {
    struct trace *trace = scan->session->trace;
    struct str text = scan->table->range_text(scan->session, row, &scan->scratch);
    if (text.len == 0)
        text = trace_text(trace, trace->sites.at[common].op);
    struct nvtx_text parts = nvtx_split(text);
    uint32_t identity[] = {
        common,
        trace_string(trace, parts.op),
        trace_string(trace, set_has(trace->request->keys, KEY_NAME) ? text : parts.op),
        trace->request->keys & SHAPE_KEYS ? trace_string(trace, parts.sizes) : 0,
    };
    uint32_t index;
    struct site *site = trace_find_site(trace, SITES_OF_DIALECT, BYTES_OF(identity), &index);
    if (site) {
        *site = trace->sites.at[common];
        site->role = ROLE_SPAN;
        site->op = site->tag = identity[1];
        site->name = identity[2];
        nvtx_set_signature(trace, site, trace_text(trace, identity[3]));
        site->track = trace_track_of(trace, site, false);
    }
    return index;
}

static void add_numbers(struct scanning *scan, const struct db_row *row, struct span *span) {
    struct amd_session *s = scan->session;
    bit_set wanted = s->trace->request->numbers;
    int64_t correlation =
        set_has(wanted, NUMBER_CORRELATION) ? scan->table->correlation(s, row) : 0;
    if (correlation > 0)
        span_set_number(s->trace, span, NUMBER_CORRELATION, correlation);
    int64_t bytes =
        set_has(wanted, NUMBER_BYTES) && scan->table->bytes ? scan->table->bytes(s, row) : -1;
    if (bytes >= 0)
        span_set_number(s->trace, span, NUMBER_BYTES, bytes);
}

static void take_span(void *context, const struct db_row *row) {
    struct scanning *scan = context;
    struct trace *trace = scan->session->trace;
    uint32_t site = find_site(scan, row);
    bool is_range = trace->sites.at[site].annotates, has_name = trace->sites.at[site].op != 0;
    int64_t start = db_integer(row, AMD_START), end = db_integer(row, AMD_END);
    if (!has_name || start <= -DECIMAL_LIMIT || end >= DECIMAL_LIMIT || end < start) {
        warn(&trace->warnings, WARN_BAD_EVENT, "%s: table rocpd_%s, row %" PRId64 ": %s",
             trace->path, scan->table->stem, row->id,
             has_name ? "its times are impossible" : "its name is missing");
        return;
    }
    if (is_range && end == start) /* a mark */
        return;
    struct span span = {start, end - start, ++scan->session->rows,
                        is_range ? find_range_site(scan, row, site) : site};
    add_numbers(scan, row, &span);
    vec_push(&trace->tracks.at[span_site(trace, &span)->track].spans, span);
}

/* Any column can be an arg.NAME. */
void amd_read_spans(struct amd_session *s, const struct amd_table *table) {
    const struct request *request = s->trace->request;
    struct scanning scan = {s, table, .job = trace_string(s->trace, s->suffix)};
    memcpy(scan.columns, table->columns, sizeof table->columns);
    for (; scan.arg_count < MAX_ARG_KEYS && request->arg_keys[scan.arg_count]; scan.arg_count++)
        scan.columns[AMD_FIRST_ARG + scan.arg_count] =
            request->arg_keys[scan.arg_count] + strlen(ARG_PREFIX);
    amd_scan(s, table->stem,
             (struct db_scan){NULL, scan.columns, AMD_FIRST_ARG + scan.arg_count, take_span},
             &scan);
    if (request->arg_names && database_has(s->db, table_name(s, table->stem), NULL))
        database_list_columns(s->db, table_name(s, table->stem), &s->arg_names);
    vec_free(&scan.scratch);
}

void amd_finish(struct amd_session *s) {
    origin_note_list(s->trace->origins.at, FACT_DETAIL, "args", &s->arg_names);
    intern_free(&s->arg_names);
    vec_free(&s->correlations);
    vec_free(&s->sizes);
    vec_free(&s->table);
}
