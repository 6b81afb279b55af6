#include "parser/sqlite/nsys_session.h"

static uint64_t pair_of(uint64_t high, uint32_t low) {
    return high << 32 | low;
}

static uint64_t thread_key(int64_t global_id) {
    return pair_of(nsys_process(global_id), nsys_thread(global_id));
}

static void take_string(void *context, const struct db_row *row) {
    struct nsys_session *s = context;
    id_map_set(&s->strings, (uint64_t)db_integer(row, 0), intern(&s->texts, db_text(row, 1)));
}

static void take_thread(void *context, const struct db_row *row) {
    struct nsys_session *s = context;
    uint32_t name = id_map_get(&s->strings, (uint64_t)db_integer(row, 1));
    id_map_set(&s->thread_names, thread_key(db_integer(row, 0)), name);
}

static void take_process(void *context, const struct db_row *row) {
    struct nsys_session *s = context;
    uint32_t name = intern(&s->texts, db_text(row, 1));
    id_map_set(&s->process_names, nsys_process(db_integer(row, 0)), name);
}

/* Under CUDA_VISIBLE_DEVICES, each rank may know its own GPU as device 0. */
static void take_device(void *context, const struct db_row *row) {
    struct nsys_session *s = context;
    int64_t process = db_integer(row, 0), device = db_integer(row, 1), gpu = db_integer(row, 2);
    if (process < 0 || device < 0 || gpu < 0)
        return;
    uint32_t meant = (uint32_t)gpu + 1, by_others = id_map_get(&s->gpu_of_device, (uint64_t)device);
    s->renumbers_devices |= by_others != 0 && by_others != meant;
    id_map_set(&s->gpu_of_device, (uint64_t)device, meant);
    id_map_set(&s->gpu_of_process_device, pair_of((uint64_t)process, (uint32_t)device), meant);
}

/* "Not all CUDA events might have been collected" is no such sign: it comes with nearly every
 * capture that stops before its program does. */
static void take_diagnostic(void *context, const struct db_row *row) {
    static const char *const before_count[] = {"events dropped: ", "CUPTI dropped "};
    struct trace *trace = ((struct nsys_session *)context)->trace;
    struct str text = db_text(row, 0);
    for (size_t i = 0; text.at && i < ARRAY_LEN(before_count); i++) {
        const char *sign = str_find(text, before_count[i]);
        if (!sign)
            continue;
        struct str rest = str_range(sign + strlen(before_count[i]), str_end(text));
        int64_t count;
        if (decimal_count(str_take_digits(&rest), &count) && count > 0)
            warn(&trace->warnings, WARN_LOST_EVENTS, "%s: Nsight Systems says: %.*s", trace->path,
                 STR_BRIEF(text));
    }
}

static void take_model(void *context, const struct db_row *row) {
    intern(context, db_text(row, 0));
}

static void take_version(void *context, const struct db_row *row) {
    struct trace *trace = ((struct nsys_session *)context)->trace;
    if (str_is(db_text(row, 0), "EXPORT_PRODUCT_VERSION"))
        origin_note(trace->origins.at, FACT_DETAIL, "exported by", db_text(row, 1));
}

static void note_gpus(struct database *db, struct trace *trace) {
    struct interner models = {0};
    database_scan(db, &(struct db_scan){"TARGET_INFO_GPU", (const char *[]){"name"}, 1, take_model},
                  &models);
    origin_note_list(trace->origins.at, FACT_SETUP, GPU_FACT, &models);
    intern_free(&models);
}

void nsys_session_read(struct nsys_session *session, struct database *db, struct trace *trace) {
    static const struct {
        const char *table, *columns[3];
        void (*take)(void *context, const struct db_row *row);
    } tables[] = {
        {"StringIds", {"id", "value"}, take_string},
        {"ThreadNames", {"globalTid", "nameId"}, take_thread},
        {"PROCESSES", {"globalPid", "name"}, take_process},
        {"TARGET_INFO_CUDA_DEVICE", {"pid", "cudaId", "gpuId"}, take_device},
        {"DIAGNOSTIC_EVENT", {"text"}, take_diagnostic},
        {"META_DATA_EXPORT", {"name", "value"}, take_version},
        {"EXPORT_META_DATA", {"name", "value"}, take_version}, /* its older name */
    };
    *session = (struct nsys_session){.trace = trace};
    for (size_t i = 0; i < ARRAY_LEN(tables); i++) {
        struct db_scan scan = {tables[i].table, tables[i].columns, ARRAY_LEN(tables[i].columns),
                               tables[i].take};
        database_scan(db, &scan, session);
    }
    note_gpus(db, trace);
}

void nsys_session_free(struct nsys_session *session) {
    intern_free(&session->texts);
    id_map_free(&session->strings);
    id_map_free(&session->thread_names);
    id_map_free(&session->process_names);
    id_map_free(&session->gpu_of_process_device);
    id_map_free(&session->gpu_of_device);
}

struct str nsys_string(const struct nsys_session *session, int64_t id) {
    return interned(&session->texts, id_map_get(&session->strings, (uint64_t)id));
}

struct str nsys_thread_name(const struct nsys_session *session, int64_t global_id) {
    return interned(&session->texts, id_map_get(&session->thread_names, thread_key(global_id)));
}

struct str nsys_process_name(const struct nsys_session *session, int64_t global_id) {
    return interned(&session->texts, id_map_get(&session->process_names, nsys_process(global_id)));
}

int64_t nsys_gpu(const struct nsys_session *session, int64_t global_id, int64_t device) {
    uint64_t key = pair_of(nsys_process(global_id), (uint32_t)device);
    uint32_t meant = id_map_get(&session->gpu_of_process_device, key);
    return session->renumbers_devices && meant != 0 ? meant - 1 : device;
}
