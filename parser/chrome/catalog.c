#include "parser/chrome/catalog.h"

#include <inttypes.h>

#include "trace/keys.h"

static struct str written_text(const struct catalog *catalog, size_t entry, enum text text) {
    return packed_text(interned(&catalog->packed, (uint32_t)entry + 1), text);
}

/* Valid until the trace's scratch is next used. */
static struct str decoded_text(const struct catalog *catalog, size_t entry, enum text text) {
    struct buf *room = &catalog->trace->scratch;
    struct str value = written_text(catalog, entry, text);
    if (!value.at || str_is(value, "null"))
        return STR_NULL;
    room->len = 0;
    json_decode(room, value);
    return buf_str(room);
}

struct str catalog_text(const struct catalog *catalog, size_t entry, enum text text) {
    return trace_text(catalog->trace,
                      trace_string(catalog->trace, decoded_text(catalog, entry, text)));
}

/* For an arg that is not in the plan, a text that no event has. */
static enum text text_of_arg(const struct scan_plan *plan, const char *name) {
    struct str wanted = str_of(name);
    size_t index = 0;
    while (index < plan->arg_count && !str_equal(plan->args[index], wanted))
        index++;
    return (enum text)(TEXT_FIRST_ARG + index);
}

struct str catalog_arg(const struct catalog *catalog, size_t entry, const char *name) {
    return catalog_text(catalog, entry, text_of_arg(catalog->plan, name));
}

bool catalog_has_arg(const struct catalog *catalog, size_t entry, const char *name) {
    return written_text(catalog, entry, text_of_arg(catalog->plan, name)).at != NULL;
}

static struct str id_or_zero(struct str id) {
    return id.at ? id : str_of("0");
}

static enum role role_of(char phase) {
    if (phase == 'M' || phase == MEMORY_PHASE)
        return ROLE_NONE;
    return phase == 'X' ? ROLE_SPAN : strchr("BbS", phase) ? ROLE_PUSH : ROLE_POP;
}

/* What the format itself says of an event, before any dialect has its say. */
static struct site plain_site(struct catalog *catalog, size_t entry, char phase) {
    struct trace *trace = catalog->trace;
    struct site site = {.scope = strchr("beSF", phase) ? SCOPE_ASYNC : SCOPE_HOST,
                        .role = role_of(phase)};
    struct str name = decoded_text(catalog, entry, TEXT_NAME);
    if (name.len > 0 || site.role != ROLE_POP)
        site_name(trace, &site, name.len > 0 ? name : str_of("(unnamed)"));
    site_set(trace, &site, KEY_CATEGORY, decoded_text(catalog, entry, TEXT_CAT));

    struct str process = id_or_zero(decoded_text(catalog, entry, TEXT_PID));
    site_set(trace, &site, KEY_PROCESS, process);
    catalog->scratch.len = 0;
    buf_add(&catalog->scratch, process);
    buf_putc(&catalog->scratch, '/');
    buf_add(&catalog->scratch, id_or_zero(decoded_text(catalog, entry, TEXT_TID)));
    site_set(trace, &site, KEY_THREAD, buf_str(&catalog->scratch));

    for (enum key key = KEY_FIRST_ARG; key < KEY_COUNT; key++) {
        const char *arg = request_key_name(trace->request, key);
        if (arg)
            site_set(trace, &site, key, catalog_arg(catalog, entry, arg + strlen(ARG_PREFIX)));
        site.amends_push |= site.role == ROLE_POP && site_key(trace, &site, key) != 0;
    }
    return site;
}

static void add_entry(struct catalog *catalog, struct str packed) {
    struct site site = plain_site(catalog, catalog->trace->sites.len, packed_phase(packed));
    if (packed_phase(packed) == MEMORY_PHASE)
        site.device = site.name;
    /* Async markers pair across threads, so they share a track. */
    uint32_t thread = site.scope == SCOPE_ASYNC ? 0 : site.thread;
    if (site.role != ROLE_NONE)
        site.track = trace_track(catalog->trace, thread, site.scope, false);
    trace_add_site(catalog->trace, &site);
}

static uint32_t find_entry(struct catalog *catalog, struct str packed) {
    uint32_t entry = intern(&catalog->packed, packed) - 1;
    if (entry == catalog->trace->sites.len)
        add_entry(catalog, packed);
    return entry;
}

/* The site of one of the batch's packed strings. It may set the trace's error. */
static inline uint32_t resolve(struct catalog *catalog, struct batch *batch, uint32_t packed,
                               uint64_t place) {
    uint32_t *resolved = &batch->resolved.at[packed];
    if (*resolved == 0) {
        *resolved = 1 + find_entry(catalog, interned(&batch->packed, packed));
        if (failed(catalog->trace->err))
            error_locate(catalog->trace->err, "byte %" PRIu64, place);
    }
    return *resolved - 1;
}

static void add_memory_event(struct trace *trace, struct memory_event event, uint32_t site) {
    event.allocation.site = site;
    vec_push(&trace->allocations, event.allocation);
    int64_t *reserved = vec_slot(&trace->reserved, site);
    *reserved = MAX(*reserved, event.reserved);
}

bool catalog_add_batch(struct catalog *catalog, struct batch *batch) {
    struct trace *trace = catalog->trace;
    if (batch->resolver != catalog->serial)
        batch->resolved.len = 0;
    batch->resolver = catalog->serial;
    vec_extend(&batch->resolved, (size_t)intern_count(&batch->packed) + 1);
    size_t next_number = 0;
    vec_each (record, &batch->records) {
        uint32_t index = resolve(catalog, batch, record->packed, record->place);
        if (failed(trace->err))
            return false;
        const struct site *site = &trace->sites.at[index];
        size_t first_number = next_number;
        next_number += record->number_count;
        if (site->role == ROLE_NONE) {
            vec_push(&catalog->metadata, index);
            continue;
        }
        span_list *spans = &trace->tracks.at[site->track].spans;
        vec_push(spans, (struct span){record->start, record->duration, record->place, index});
        for (size_t i = first_number; i < next_number; i++)
            span_set_number(trace, &vec_last(spans), batch->numbers.at[i].which,
                            batch->numbers.at[i].value);
    }
    for (size_t i = 0; i < batch->memory_events.len && !failed(trace->err); i++) {
        const struct memory_event *event = &batch->memory_events.at[i];
        add_memory_event(trace, *event,
                         resolve(catalog, batch, event->allocation.site, event->allocation.place));
    }
    for (size_t i = 0; i < ARRAY_LEN(batch->other_phases); i++)
        catalog->other_phases[i] += batch->other_phases[i];
    return !failed(trace->err);
}

void catalog_add_header(struct catalog *catalog, struct str key, struct str value) {
    uint32_t id = intern(&catalog->header_keys, key);
    struct buf *kept = vec_slot(&catalog->header_values, id);
    kept->len = 0;
    buf_add(kept, value);
}

static void join_span(struct catalog *into, const struct catalog *from,
                      const struct span *original) {
    struct trace *trace = into->trace;
    struct span span = {original->start, original->duration, original->place,
                        find_entry(into, interned(&from->packed, original->site + 1))};
    for (enum number which = 0; which < NUMBER_COUNT; which++) {
        int64_t value = span_number(from->trace, original, which);
        if (value != NO_NUMBER)
            span_set_number(trace, &span, which, value);
    }
    vec_push(&trace->tracks.at[span_site(trace, &span)->track].spans, span);
}

void catalog_join(struct catalog *into, struct catalog *from) {
    vec_each (track, &from->trace->tracks)
        vec_each (span, &track->spans)
            join_span(into, from, span);
    vec_each (event, &from->trace->allocations)
        add_memory_event(into->trace,
                         (struct memory_event){*event, from->trace->reserved.at[event->site]},
                         find_entry(into, interned(&from->packed, event->site + 1)));
    vec_each (entry, &from->metadata)
        vec_push(&into->metadata, find_entry(into, interned(&from->packed, *entry + 1)));
    for (size_t i = 0; i < ARRAY_LEN(from->other_phases); i++)
        into->other_phases[i] += from->other_phases[i];
    for (uint32_t id = 1; id <= intern_count(&from->header_keys); id++)
        catalog_add_header(into, interned(&from->header_keys, id),
                           buf_str(&from->header_values.at[id]));
    vec_append(&into->system_texts, from->system_texts.at, from->system_texts.len);
    from->system_texts.len = 0;
    into->is_cut |= from->is_cut;
}

bool catalog_has_header(const struct catalog *catalog, const char *key) {
    return intern_find(&catalog->header_keys, str_of(key)) != 0;
}

json_t *catalog_header(const struct catalog *catalog, const char *key) {
    uint32_t id = intern_find(&catalog->header_keys, str_of(key));
    return id != 0 ? tree_parse(buf_str(&catalog->header_values.at[id]), NULL) : NULL;
}

void catalog_free(struct catalog *catalog) {
    intern_free(&catalog->packed);

    vec_free(&catalog->metadata);
    vec_each (text, &catalog->system_texts)
        vec_free(&text->written);
    vec_free(&catalog->system_texts);
    intern_free(&catalog->header_keys);
    vec_each (value, &catalog->header_values)
        vec_free(value);
    vec_free(&catalog->header_values);
    vec_free(&catalog->scratch);
}
