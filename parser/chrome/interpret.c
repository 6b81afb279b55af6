#include "parser/chrome/interpret.h"

#include <inttypes.h>

#include "parser/chrome/dialects/registry.h"
#include "parser/logs/atrace.h"
#include "trace/match.h"

const struct dialect plain_dialect = {.name = "chrome"};

/* For a site that has not been labelled yet. */
static struct event event_at(const struct catalog *catalog, size_t entry) {
    struct trace *trace = catalog->trace;
    const struct site *site = &trace->sites.at[entry];
    struct str pid = trace_text(trace, site->process);
    return (struct event){.catalog = catalog,
                          .entry = entry,
                          .trace = trace,
                          .name = trace_text(trace, site->name),
                          .category = trace_text(trace, site->category),
                          .pid = pid,
                          .tid = str_drop(trace_text(trace, site->thread), pid.len + 1),
                          .process_name = trace_text(trace, site->process_name)};
}

static bool any_event(const struct catalog *catalog, bool (*is_sign)(const struct event *)) {
    for (size_t i = 0; is_sign && i < catalog->trace->sites.len; i++) {
        struct event event = event_at(catalog, i);
        if (is_sign(&event))
            return true;
    }
    return false;
}

static bool shows_signs(const struct catalog *catalog, const struct dialect *dialect) {
    for (const char *const *key = dialect->header_keys; key && *key; key++)
        if (catalog_has_header(catalog, *key))
            return true;
    return any_event(catalog, dialect->is_sign);
}

const struct dialect *recognise(const struct catalog *catalog) {
    for (const struct dialect *const *each = dialects; *each; each++)
        if (shows_signs(catalog, *each))
            return *each;
    for (const struct dialect *const *each = dialects; *each; each++)
        if (any_event(catalog, (*each)->is_weak_sign))
            return *each;
    return &plain_dialect;
}

void name_threads(const struct catalog *catalog) {
    struct trace *trace = catalog->trace;
    VEC(uint32_t) threads = {0}, processes = {0}; /* by the string of the id */
    vec_each (entry, &catalog->metadata) {
        const struct site *site = &trace->sites.at[*entry];
        struct str what = trace_text(trace, site->name);
        uint32_t title = trace_string(trace, str_trim(catalog_arg(catalog, *entry, "name")));
        if (str_is(what, "thread_name"))
            *vec_slot(&threads, site->thread) = title;
        else if (str_is(what, "process_name"))
            *vec_slot(&processes, site->process) = title;
    }
    vec_each (site, &trace->sites) {
        site->thread_name = *vec_slot(&threads, site->thread);
        site->process_name = *vec_slot(&processes, site->process);
    }
    vec_free(&threads);
    vec_free(&processes);
}

static void note_arg_names(const struct catalog *catalog) {
    struct interner names = {0};
    for (size_t i = 0; i < intern_count(&catalog->packed); i++) {
        struct str lines = catalog_text(catalog, i, TEXT_ARG_NAMES);
        while (lines.len > 0 && catalog->trace->sites.at[i].role != ROLE_NONE)
            intern(&names, str_split(&lines, '\n'));
    }
    origin_note_list(catalog->trace->origins.at, FACT_DETAIL, "args", &names);
    intern_free(&names);
}

static void note_unused(const struct catalog *catalog) {
    struct origin *origin = catalog->trace->origins.at;
    struct buf list = {0};
    for (size_t phase = 0; phase < ARRAY_LEN(catalog->other_phases); phase++)
        if (catalog->other_phases[phase] > 0)
            buf_printf(&list, "%s%" PRIu64 " of phase %c", list.len > 0 ? ", " : "",
                       catalog->other_phases[phase], (char)phase);
    origin_note(origin, FACT_DETAIL, "not spans", buf_str(&list));
    if (catalog_has_header(catalog, SYSTEM_TEXT_KEY) &&
        catalog->system_texts.len == 0) /* Windows has an object there */
        origin_note(origin, FACT_DETAIL, "not read", str_of(SYSTEM_TEXT_KEY));
    vec_free(&list);
}

static void label_site(const struct event *event, struct site *site,
                       const struct dialect *dialect) {
    if (dialect->label_job)
        dialect->label_job(event, site);
    if (dialect->lanes != LANES_NONE)
        label_lane(event->trace, site, dialect->lanes, event_arg(event, "device"));
    if (dialect->label)
        dialect->label(event, site);
}

static void label(const struct catalog *catalog, const struct dialect *dialect) {
    for (size_t i = 0; i < catalog->trace->sites.len; i++) {
        struct event event = event_at(catalog, i);
        struct site *site = &catalog->trace->sites.at[i];
        if (site_has_spans(site))
            label_site(&event, site, dialect);
    }
    catalog->trace->overhang = dialect->overhang;
    catalog->trace->dispatches_ops = dialect->dispatches_ops;
    if (dialect->finish)
        dialect->finish(catalog);
    trace_set_format(catalog->trace, dialect->name);
}

/* Of a string that was cut short, the whole lines. */
static void read_system_text(struct trace *trace, struct system_text *text) {
    struct buf *written = &text->written, decoded = {0};
    if (!text->is_whole) {
        while (written->len > 1 && !str_ends(buf_str(written), "\\n"))
            written->len--;
        buf_putc(written, '"');
    }
    json_decode(&decoded, buf_str(written));
    vec_free(written);
    atrace_read_text(trace, buf_str(&decoded), text->place);
    vec_free(&decoded);
}

void interpret(struct catalog *catalog, const struct dialect *dialect) {
    struct trace *trace = catalog->trace;
    label(catalog, dialect);
    note_arg_names(catalog);
    note_unused(catalog);
    intern_free(&catalog->packed); /* as large as the sites, and what follows needs room */
    match_tracks(trace, dialect->pairs_in_file_order);
    trace_regroup(trace, dialect->flat);
    vec_each (text, &catalog->system_texts)
        read_system_text(trace, text);
}
