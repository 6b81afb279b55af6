#include "cli/export/exporter.h"

#include <inttypes.h>

#include "base/json.h"
#include "cli/export/packer.h"
#include "stats/fold.h"
#include "trace/export.h"

enum { FLUSH_SIZE = 1 << 18, FIRST_MADE_UP_ID = 1000000000 };

/* Those that a viewer's user would look for, beside those that are read back. */
#define WRITTEN_KEYS (EXPORT_STATED_KEYS | BIT(KEY_NAME) | BIT(KEY_RUN))

struct address {
    uint32_t pid, tid; /* 0 if it has not been given one */
};

/* Of the trace in hand. */
struct writing {
    struct exporter *exporter;
    struct buf *out;
    const struct fold *fold;
    VEC(char *) quoted;       /* by string: as JSON, or NULL */
    VEC(uint32_t) pids;       /* by the string of the process */
    struct address *launches; /* by the number of a host span: where it was written */

    const struct track *track;
    struct lane_packer lanes;
    VEC(struct address) addresses; /* by lane */
    interval_list runs;            /* of a log: when the selected spans of each ran */
};

/* Pieces of JSON */

static void put_text(struct buf *out, struct str text) {
    json_t *value = tree_text(text);
    tree_add_json(out, value, 0);
    json_decref(value);
}

static void put_string(struct writing *w, uint32_t string) {
    char **quoted = vec_slot(&w->quoted, string);
    if (!*quoted) {
        struct buf text = {0};
        put_text(&text, string != 0 ? tally_text(w->fold->tally, string) : str_of(""));
        *quoted = buf_detach(&text);
    }
    buf_puts(w->out, *quoted);
}

static void put_microseconds(struct buf *out, const char *field, int64_t nanoseconds) {
    buf_printf(out, ",\"%s\":%" PRId64 ".%03d", field, nanoseconds / 1000,
               (int)(nanoseconds % 1000));
}

static void put_head(struct exporter *exporter, int64_t overhang) {
    buf_puts(&exporter->pending, "{\"" EXPORT_HEADER "\":1,");
    if (overhang > 0)
        buf_printf(&exporter->pending, "\"" EXPORT_OVERHANG "\":%" PRId64 ",", overhang);
    buf_puts(&exporter->pending, "\"traceEvents\":[\n");
}

static void begin_event(struct writing *w, const char *phase, struct address address) {
    if (w->exporter->has_events)
        buf_puts(w->out, ",\n");
    else
        put_head(w->exporter, w->fold->trace->overhang);
    w->exporter->has_events = true;
    buf_printf(w->out, "{\"ph\":\"%s\",\"pid\":%" PRIu32 ",\"tid\":%" PRIu32, phase, address.pid,
               address.tid);
}

/* A viewer keeps times in doubles, which would round those since 1970. So they start at 0. */
static void begin_event_at(struct writing *w, const char *phase, struct address address,
                           int64_t start) {
    begin_event(w, phase, address);
    put_microseconds(w->out, "ts", start - w->fold->walk->first_start);
}

/* Processes and threads */

/* The producer's own, if that is a number that a viewer takes and that is still free. */
static uint32_t claim_id(struct exporter *exporter, struct interner *used, struct str own) {
    int64_t id;
    bool is_usable = decimal_count(own, &id) && id > 0 && id < FIRST_MADE_UP_ID;
    if (!is_usable || intern_find(used, BYTES_OF(id)) != 0)
        id = FIRST_MADE_UP_ID + ++exporter->last_made_up_id;
    intern(used, BYTES_OF(id));
    return (uint32_t)id;
}

static void put_title(struct writing *w, const char *what, struct address address,
                      struct buf *title) {
    begin_event(w, "M", address);
    buf_printf(w->out, ",\"name\":\"%s\",\"args\":{\"name\":", what);
    put_text(w->out, buf_str(title));
    buf_puts(w->out, "}}");
    vec_free(title);
}

/* The name if there is one, and else the noun with the id. */
static void add_title(struct buf *title, struct str name, const char *noun, struct str id) {
    if (name.len > 0) {
        buf_add(title, name);
        return;
    }
    buf_puts(title, noun);
    buf_puts(title, id.len > 0 ? " " : "");
    buf_add(title, id);
}

static uint32_t pid_of(struct writing *w, const struct site *site) {
    const struct trace *trace = w->fold->trace;
    uint32_t *pid = vec_slot(&w->pids, site->process);
    if (*pid != 0)
        return *pid;
    struct str id = trace_text(trace, site->process);
    *pid = claim_id(w->exporter, &w->exporter->used_pids, id);
    bool is_device = site->scope == SCOPE_DEVICE && site->device != 0;
    struct buf title = {0};
    add_title(&title, trace_text(trace, is_device ? site->device : site->process_name), "process",
              id);
    put_title(w, "process_name", (struct address){*pid}, &title);
    return *pid;
}

static struct address address_of(struct writing *w, const struct site *site, size_t lane) {
    const struct trace *trace = w->fold->trace;
    struct address *address = vec_slot(&w->addresses, lane);
    if (address->tid != 0)
        return *address;
    struct str thread = trace_text(trace, site->thread), id = str_split_last(&thread, '/');
    address->pid = pid_of(w, site);
    address->tid = claim_id(w->exporter, &w->exporter->used_tids, id);
    struct buf title = {0};
    add_title(&title, trace_text(trace, site->thread_name),
              site->scope == SCOPE_DEVICE ? "stream" : "thread", id);
    if (site->scope != SCOPE_HOST && site->scope != SCOPE_DEVICE)
        buf_printf(&title, " (%s)", scope_names[site->scope]);
    if (lane > 0)
        buf_printf(&title, " +%zu", lane);
    put_title(w, "thread_name", *address, &title);
    return *address;
}

/* Spans */

static bit_set keys_to_write(const struct writing *w, const struct site *site) {
    bool has_own_types =
        site_key(w->fold->trace, site, KEY_DTYPE) != 0; /* else the signature does */
    return has_own_types ? WRITTEN_KEYS : WRITTEN_KEYS & ~BIT(KEY_DTYPE);
}

static void put_keys(struct writing *w, const struct site *site, const struct context *context,
                     bit_set keys) {
    while (keys != 0) {
        enum key key = set_take(&keys);
        uint32_t value = key_value(w->fold->grouper.keys, key, site, context);
        bool is_needless = value == 0 && key != KEY_THREAD; /* which the track would stand in for */
        if (is_needless || (key == KEY_NAME && value == site->op))
            continue;
        buf_puts(w->out, ",\"");
        buf_puts(w->out, key_infos[key].name);
        buf_puts(w->out, "\":");
        put_string(w, value);
    }
}

static void put_marks(struct writing *w, const struct span *span, uint32_t run) {
    const struct site *site = span_site(w->fold->trace, span);
    const struct runs *runs = &w->fold->walk->runs;
    const struct recording_runs *recording = &runs->recordings.at[runs_recording(runs, span->site)];
    bool marks_run =
        run > 0 && run <= recording->markers.len && recording->markers.at[run - 1].span == span;
    buf_puts(w->out, w->track->flat ? ",\"" EXPORT_FLAT "\":true" : "");
    buf_puts(w->out, marks_run ? ",\"" EXPORT_MARKS_RUN "\":true" : "");
    buf_puts(w->out, site->annotates ? ",\"" EXPORT_ANNOTATES "\":true" : "");
    buf_puts(w->out, site->phase == PHASE_BACKWARD ? ",\"" EXPORT_BEGINS_BACKWARD "\":true" : "");
    buf_puts(w->out, w->track->nests ? ",\"" EXPORT_NESTS "\":true" : "");
}

/* `launch` is as in CONTEXT_LAUNCH. Ids are made anew, since the producer's hold only in a job. */
static void put_numbers(struct writing *w, const struct span *span, uint32_t launch) {
    if (launch != 0)
        buf_printf(w->out, ",\"" EXPORT_CORRELATION "\":%" PRIu64,
                   is_a_launch(launch) ? w->exporter->earlier_launches + launch : 0);
    int64_t bytes = span_bytes_moved(w->fold->trace, span);
    if (bytes != NO_NUMBER)
        buf_printf(w->out, ",\"" EXPORT_BYTES "\":%" PRId64, bytes);
}

/* A viewer ties each end to the span that covers it, and refuses an arrow that points back. */
static void put_arrow(struct writing *w, uint32_t launch, const struct span *span,
                      struct address to) {
    const struct span *call = walk_host_span(w->fold->walk, launch - 1);
    struct address from = w->launches[launch - 1];
    if (from.tid == 0 || call->duration == 0 || span->duration == 0 || span->start <= call->start)
        return;
    uint64_t id = ++w->exporter->arrows;
    begin_event_at(w, "s", from, call->start);
    buf_printf(w->out, ",\"id\":%" PRIu64 ",\"cat\":\"launch\",\"name\":\"launch\"}", id);
    begin_event_at(w, "f", to, span->start);
    buf_printf(w->out, ",\"id\":%" PRIu64 ",\"cat\":\"launch\",\"name\":\"launch\",\"bp\":\"e\"}",
               id);
}

static void put_span(struct writing *w, const struct slice *slice, size_t index) {
    const struct span *span = &slice->spans[index];
    const struct site *site = span_site(w->fold->trace, span);
    size_t lane = packer_place(&w->lanes, span);
    struct address address = address_of(w, site, lane);
    uint32_t launch = slice->contexts[index].of[CONTEXT_LAUNCH];
    if (site->scope == SCOPE_HOST &&
        span_number(w->fold->trace, span, NUMBER_CORRELATION) != NO_NUMBER) {
        launch = slice->first_number + (uint32_t)index + 1;
        w->launches[launch - 1] = address;
    }

    begin_event_at(w, "X", address, span->start);
    put_microseconds(w->out, "dur", span->duration);
    buf_puts(w->out, ",\"name\":");
    put_string(w, site->op);
    if (site->category != 0) {
        buf_puts(w->out, ",\"cat\":");
        put_string(w, site->category);
    }
    buf_printf(w->out, ",\"args\":{\"" EXPORT_SCOPE "\":\"%s\"", scope_names[site->scope]);
    put_keys(w, site, &slice->contexts[index], keys_to_write(w, site));
    uint32_t run = slice->contexts[index].of[CONTEXT_RUN];
    put_marks(w, span, run);
    if (w->fold->walk->runs.by_place && run != 0) {
        while (w->runs.len < run)
            vec_push(&w->runs, (struct interval){INT64_MAX, INT64_MIN});
        intervals_widen(&w->runs.at[run - 1],
                        (struct interval){span->start, span->start + MAX(span->duration, 1)});
    }
    put_numbers(w, span, launch);
    buf_puts(w->out, "}}");
    if (site->scope == SCOPE_DEVICE && is_a_launch(launch))
        put_arrow(w, launch, span, address);
}

/* A log marks its runs by lines, so each gets a span here. */
static void put_runs_of_log(struct writing *w) {
    struct address address = {claim_id(w->exporter, &w->exporter->used_pids, STR_NULL),
                              claim_id(w->exporter, &w->exporter->used_tids, STR_NULL)};
    struct buf title = {0};
    buf_puts(&title, "runs");
    put_title(w, "process_name", address, &title);
    vec_each (run, &w->runs) {
        if (run->from > run->to)
            continue;
        begin_event_at(w, "X", address, run->from);
        put_microseconds(w->out, "dur", run->to - run->from);
        buf_printf(w->out,
                   ",\"name\":\"run\",\"args\":{\"" EXPORT_SCOPE "\":\"%s\",\"" EXPORT_MARKS_RUN
                   "\":true}}",
                   scope_names[SCOPE_OTHER]);
    }
}

static void flush(struct exporter *exporter) {
    output_write(exporter->output, buf_str(&exporter->pending));
    exporter->pending.len = 0;
}

static void begin(void *state, const struct fold *fold) {
    struct exporter *exporter = ((struct writing *)state)->exporter;
    *(struct writing *)state =
        (struct writing){exporter, &exporter->pending, fold,
                         .launches = mem_alloc(fold->walk->callers.count, sizeof(struct address))};
}

static void add_slice(void *state, MAYBE_UNUSED const struct fold *fold, const struct slice *slice,
                      const uint32_t *groups) {
    struct writing *w = state;
    if (slice->track != w->track) {
        w->track = slice->track;
        w->addresses.len = 0;
        packer_begin(&w->lanes, track_nests(slice->track));
    }
    for (size_t i = 0; i < slice->count && w->exporter->output->failure == 0; i++) {
        if (groups[i] != 0)
            put_span(w, slice, i);
        if (w->out->len >= FLUSH_SIZE)
            flush(w->exporter);
    }
}

static void end(void *state, const struct fold *fold) {
    struct writing *w = state;
    if (w->runs.len > 0)
        put_runs_of_log(w);
    vec_free(&w->runs);
    w->exporter->earlier_launches += fold->walk->callers.count;
    vec_each (quoted, &w->quoted)
        free(*quoted);
    vec_free(&w->quoted);
    vec_free(&w->pids);
    vec_free(&w->addresses);
    packer_free(&w->lanes);
    free(w->launches);
}

const struct analysis export_analysis = {
    .keys = WRITTEN_KEYS,
    .context = BIT(CONTEXT_LAUNCH),
    .numbers = NUMBERS_OF_BYTES,
    .settings_size = sizeof(struct exporter *),
    .state_size = sizeof(struct writing),
    .begin = begin,
    .slice = add_slice,
    .end = end,
};

void exporter_finish(struct exporter *exporter) {
    if (!exporter->has_events)
        put_head(exporter, 0);
    buf_puts(&exporter->pending, "\n]}\n");
    flush(exporter);
}

void exporter_free(struct exporter *exporter) {
    vec_free(&exporter->pending);
    intern_free(&exporter->used_pids);
    intern_free(&exporter->used_tids);
}
