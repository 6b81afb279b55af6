/* rocpd, which rocprofv3 writes by default. Each process has a set of tables with a suffix of its
 * own. What a launch and its device work share is the stack_id of their events. */
#include "base/json.h"
#include "parser/sqlite/amd.h"
#include "parser/sqlite/schemas.h"
#include "trace/kind.h"

#define AGENT_TABLE "rocpd_info_agent"

enum { NEWEST_VERSION = 3 }; /* the next moves threads and agents to another table */

static int64_t label_process(struct amd_session *s, const struct db_row *row, struct site *site) {
    int64_t category = amd_integer(s, "event", "category_id", db_integer(row, AMD_ID));
    site_set(s->trace, site, KEY_CATEGORY, amd_text(s, "string", "string", category));
    return amd_integer(s, "info_process", "pid", db_integer(row, AMD_PROCESS));
}

static void label_region(struct amd_session *s, const struct db_row *row, struct site *site) {
    struct trace *trace = s->trace;
    int64_t process = label_process(s, row, site), thread = db_integer(row, AMD_THREAD);
    amd_set_thread(trace, site, process, amd_integer(s, "info_thread", "tid", thread));
    site_set(trace, site, KEY_THREAD_NAME, amd_text(s, "info_thread", "name", thread));
    site_name(trace, site, amd_text(s, "string", "string", db_integer(row, AMD_NAME)));
    struct str name = trace_text(trace, site->op);
    site->scope = str_is(name, "roctxProcessRangeA") ? SCOPE_ASYNC : SCOPE_HOST;
    site->annotates = site->scope == SCOPE_ASYNC || str_is(name, "roctxThreadRangeA") ||
                      str_is(name, "roctxMarkA") ||
                      str_is(trace_text(trace, site->category), "MARKER_CORE_RANGE_API");
}

/* Nearly every message is plain. Without the shortcut for those, the benchmark takes 30% longer. */
static struct str range_text(struct amd_session *s, const struct db_row *row, struct buf *scratch) {
    struct str json = amd_text(s, "event", "extdata", db_integer(row, AMD_ID)), plain = json;
    if (str_strip_prefix(&plain, "{\"message\":") && str_strip_suffix(&plain, "\"}")) {
        plain = str_trim_start(plain);
        if (str_strip_prefix(&plain, "\"") && !str_find(plain, "\\") && !str_find(plain, "\""))
            return plain;
    }
    json_t *data = tree_parse(json, NULL);
    scratch->len = 0;
    tree_add_text(scratch, json_object_get(data, "message"));
    json_decref(data);
    return buf_str(scratch);
}

static void label_device_work(struct amd_session *s, const struct db_row *row, struct site *site,
                              int64_t agent) {
    int64_t process = label_process(s, row, site);
    amd_set_stream(s->trace, site, process, amd_integer(s, "info_agent", "logical_index", agent),
                   db_integer(row, AMD_THREAD));
}

static void label_kernel(struct amd_session *s, const struct db_row *row, struct site *site) {
    int64_t symbol = db_integer(row, AMD_NAME);
    struct str name = amd_text(s, "info_kernel_symbol", "display_name", symbol);
    site_name(s->trace, site,
              name.len > 0 ? name : amd_text(s, "info_kernel_symbol", "kernel_name", symbol));
    label_device_work(s, row, site, db_integer(row, AMD_DEVICE));
}

static void label_copy(struct amd_session *s, const struct db_row *row, struct site *site) {
    site_name(s->trace, site, amd_text(s, "string", "string", db_integer(row, AMD_NAME)));
    site_set_kind(s->trace, site, KIND_MEMORY);
    bool goes_to_gpu =
        str_is(amd_text(s, "info_agent", "type", db_integer(row, AMD_DEVICE)), "GPU");
    label_device_work(s, row, site, db_integer(row, goes_to_gpu ? AMD_DEVICE : AMD_TYPE));
}

static int64_t stack_id(const struct amd_session *s, const struct db_row *row) {
    return amd_follow(&s->correlations, db_integer(row, AMD_ID));
}

static int64_t copy_size(MAYBE_UNUSED const struct amd_session *s, const struct db_row *row) {
    return db_integer(row, AMD_DETAIL);
}

/* clang-format off */
static const struct amd_table tables[] = {
    {"region", {"start", "end", "event_id", NULL, "name_id", "pid", "tid"}, label_region, range_text, stack_id},
    {"kernel_dispatch", {"start", "end", "event_id", NULL, "kernel_id", "pid", "stream_id", "agent_id"},
     label_kernel, NULL, stack_id},
    {"memory_copy", {"start", "end", "event_id", "size", "name_id", "pid", "stream_id", "dst_agent_id", "src_agent_id"},
     label_copy, NULL, stack_id, copy_size},
};
/* clang-format on */

static void take_gpu_model(void *context, const struct db_row *row) {
    if (str_is(db_text(row, 0), "GPU"))
        intern(context, db_text(row, 1));
}

static void take_host(void *context, const struct db_row *row) {
    intern(context, db_text(row, 0));
}

bool rocpd_fits(const struct database *db) {
    return database_has_table_starting(db, AGENT_TABLE);
}

void rocpd_read(struct database *db, struct trace *trace) {
    struct amd_session s = {trace, db};
    struct interner models = {0}, hosts = {0};
    vec_each (name, &db->tables.strings) {
        s.suffix = *name;
        if (!str_strip_prefix(&s.suffix, AGENT_TABLE) || !amd_read_version(&s, NEWEST_VERSION))
            continue;
        amd_scan(
            &s, "info_agent",
            (struct db_scan){NULL, (const char *[]){"type", "product_name"}, 2, take_gpu_model},
            &models);
        amd_scan(&s, "info_node",
                 (struct db_scan){NULL, (const char *[]){"hostname"}, 1, take_host}, &hosts);
        if (set_has(trace->request->numbers, NUMBER_CORRELATION))
            amd_read_links(&s, &s.correlations, "event", "id", "stack_id");
        for (size_t i = 0; i < ARRAY_LEN(tables); i++)
            amd_read_spans(&s, &tables[i]);
    }
    origin_note_list(trace->origins.at, FACT_SETUP, GPU_FACT, &models);
    if (intern_count(&hosts) > 1)
        origin_notice(trace->origins.at, REMARK_FACT,
                      "The database joins several hosts, whose GPUs count as one where they have "
                      "the same number; for their busy and idle times, give each host's own file.");
    intern_free(&models);
    intern_free(&hosts);
    amd_finish(&s);
}
