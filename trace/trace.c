#include "trace/trace.h"

#include <inttypes.h>

#include "base/utf8.h"

void trace_init(struct trace *trace, const char *path, const struct request *request,
                struct error *err) {
    *trace = (struct trace){.path = path, .request = request, .err = err};
    vec_push(&trace->origins, (struct origin){.path = str_copy(str_of(path))});
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        trace->stated_busy[scope] = -1;
}

static void free_one(struct trace *trace) {
    vec_each (track, &trace->tracks)
        vec_free(&track->spans);
    vec_free(&trace->tracks);
    vec_free(&trace->latest_tracks);
    intern_free(&trace->strings);
    vec_free(&trace->sites);
    vec_free(&trace->rare_keys);
    trace_forget_identities(trace);
    vec_free(&trace->scratch);
    vec_free(&trace->summaries);
    vec_free(&trace->stated_values);
    for (enum number which = 0; which < NUMBER_COUNT; which++)
        vec_free(&trace->numbers[which]);
    paths_free(&trace->paths);
    vec_free(&trace->run_places);
    vec_free(&trace->allocations);
    vec_free(&trace->reserved);
    vec_free(&trace->collectives);
    origins_free(&trace->origins);
    saved_report_free(trace->saved);
    warnings_free(&trace->warnings);
}

void trace_free(struct trace *trace) {
    free_one(trace);
    for (struct trace *later = trace->next, *next; later; later = next) {
        next = later->next;
        free_one(later);
        free(later);
    }
}

struct trace *trace_add_next(const struct trace *first, struct trace *last, size_t number) {
    assert(!last->next);
    struct buf name = {0};
    buf_printf(&name, "%s#%zu", first->path, number);
    last->next = mem_alloc(1, sizeof *last->next);
    trace_init(last->next, buf_cstr(&name), first->request, first->err);
    last->next->path = last->next->origins.at[0].path;
    vec_free(&name);
    return last->next;
}

void trace_set_format(struct trace *trace, const char *name) {
    free(trace->origins.at[0].format);
    trace->origins.at[0].format = str_copy(str_of(name));
}

uint32_t trace_string(struct trace *trace, struct str text) {
    if (text.len > MAX_STRING) {
        error_set(trace->err, "a string is longer than the limit of %d MiB", MAX_STRING_MIB);
        text.len = 0;
    }
    return utf8_intern(&trace->strings, text);
}

uint32_t trace_printf(struct trace *trace, const char *format, ...) {
    va_list args;
    va_start(args, format);
    trace->scratch.len = 0;
    buf_vprintf(&trace->scratch, format, args);
    va_end(args);
    return trace_string(trace, buf_str(&trace->scratch));
}

void site_set_key(struct trace *trace, struct site *site, enum key key, uint32_t string) {
    uint32_t *field = site_field(site, key);
    if (field) {
        *field = string;
    } else if (site_key(trace, site, key) != string) {
        if (trace->rare_keys.len == UINT32_MAX)
            mem_exhausted();
        vec_push(&trace->rare_keys, (struct rare_key){key, string, site->rare_keys});
        site->rare_keys = (uint32_t)trace->rare_keys.len;
    }
}

void site_set_args(struct trace *trace, struct site *site,
                   const uint32_t strings[static MAX_ARG_KEYS]) {
    for (enum key key = KEY_FIRST_ARG; key < KEY_COUNT; key++)
        site_set_key(trace, site, key, strings[key - KEY_FIRST_ARG]);
}

void site_name(struct trace *trace, struct site *site, struct str name) {
    site->op = site->name = site->tag = trace_string(trace, name);
}

uint32_t trace_add_site(struct trace *trace, const struct site *site) {
    vec_push(&trace->sites, *site);
    return (uint32_t)trace->sites.len - 1;
}

struct site *trace_find_site(struct trace *trace, enum site_family family, struct str identity,
                             uint32_t *index) {
    trace->scratch.len = 0;
    buf_putc(&trace->scratch, (char)family);
    buf_add(&trace->scratch, identity);
    uint32_t known = intern(&trace->site_index, buf_str(&trace->scratch)) - 1;
    bool is_new = known == trace->indexed_sites.len;
    if (is_new)
        vec_push(&trace->indexed_sites, trace_add_site(trace, &(struct site){0}));
    *index = trace->indexed_sites.at[known];
    return is_new ? &trace->sites.at[*index] : NULL;
}

void trace_forget_identities(struct trace *trace) {
    intern_free(&trace->site_index);
    vec_free(&trace->indexed_sites);
}

uint32_t trace_find_track(const struct trace *trace, uint32_t thread, enum scope scope, bool flat) {
    uint32_t link = thread < trace->latest_tracks.len ? trace->latest_tracks.at[thread] : 0;
    for (; link != 0; link = trace->tracks.at[link - 1].sibling) {
        const struct track *track = &trace->tracks.at[link - 1];
        if (track->scope == scope && track->flat == flat)
            return link - 1;
    }
    return NO_TRACK;
}

uint32_t trace_track(struct trace *trace, uint32_t thread, enum scope scope, bool flat) {
    uint32_t index = trace_find_track(trace, thread, scope, flat);
    if (index != NO_TRACK)
        return index;
    uint32_t *latest = vec_slot(&trace->latest_tracks, thread);
    vec_push(&trace->tracks,
             (struct track){.thread = thread, .sibling = *latest, .scope = scope, .flat = flat});
    *latest = (uint32_t)trace->tracks.len;
    return *latest - 1;
}

uint32_t trace_track_of(struct trace *trace, const struct site *site, bool flat) {
    uint32_t lane = site_key(trace, site, KEY_LANE);
    uint32_t index =
        trace_track(trace, lane != 0 ? lane : site->thread, site->scope, flat || site->is_flat);
    trace->tracks.at[index].nests |= site->nests;
    return index;
}

/* Most spans of a track share one destination, `home`, which takes over the array. */
static void distribute(struct trace *trace, span_list spans, bool is_mixed) {
    const struct site *sites = trace->sites.at;
    uint32_t home = sites[spans.at[spans.len / 2].site].track;
    size_t kept = is_mixed ? 0 : spans.len;
    for (size_t i = kept; i < spans.len; i++) {
        uint32_t track = sites[spans.at[i].site].track;
        if (track == home)
            spans.at[kept++] = spans.at[i];
        else
            vec_push(&trace->tracks.at[track].spans, spans.at[i]);
    }
    spans.len = kept;
    span_list *there = &trace->tracks.at[home].spans;
    if (there->len > spans.len) { /* to copy the longer each time would be quadratic */
        vec_append(there, spans.at, spans.len);
        vec_free(&spans);
        return;
    }
    vec_append(&spans, there->at, there->len);
    vec_free(there);
    spans_shrink(&spans);
    *there = spans;
}

void trace_regroup(struct trace *trace, bool flat) {
    size_t count = trace->tracks.len;
    struct {
        span_list spans;
        uint32_t destination; /* 1 + that of the latest site */
        bool is_mixed;
    } *before = mem_alloc(count, sizeof *before);
    for (size_t i = 0; i < count; i++) {
        before[i].spans = trace->tracks.at[i].spans;
        trace->tracks.at[i].spans = (span_list){0};
    }
    vec_each (site, &trace->sites) {
        if (!site_has_spans(site))
            continue;
        uint32_t from = site->track;
        site->track = trace_track_of(trace, site, flat);
        assert(from < count);
        if (before[from].destination != 0 && before[from].destination != site->track + 1)
            before[from].is_mixed = true;
        before[from].destination = site->track + 1;
    }
    for (size_t i = 0; i < count; i++) {
        if (before[i].spans.len > 0)
            distribute(trace, before[i].spans, before[i].is_mixed);
        else
            vec_free(&before[i].spans);
    }
    free(before);
}

bool trace_has_scope(const struct trace *trace, enum scope scope) {
    vec_each (track, &trace->tracks)
        if (track->scope == scope && track->spans.len > 0)
            return true;
    return false;
}

int64_t span_bytes_moved(const struct trace *trace, const struct span *span) {
    int64_t bytes = span_number(trace, span, NUMBER_BYTES);
    if (bytes >= 0)
        return bytes;
    int64_t in = span_number(trace, span, NUMBER_ELEMENTS_IN);
    int64_t out = span_number(trace, span, NUMBER_ELEMENTS_OUT);
    int64_t element_size = span_site(trace, span)->element_size;
    if (MAX(in, out) < 0 || element_size == 0)
        return NO_NUMBER;
    return __builtin_mul_overflow(MAX(in, out), element_size, &bytes) ? NO_NUMBER : bytes;
}

void span_set_number(struct trace *trace, struct span *span, enum number which, int64_t value) {
    if (span->numbers == 0) {
        if (trace->number_rows == UINT32_MAX)
            mem_exhausted();
        span->numbers = ++trace->number_rows;
    }
    while (trace->numbers[which].len <= span->numbers)
        vec_push(&trace->numbers[which], NO_NUMBER);
    trace->numbers[which].at[span->numbers] = value;
}

void trace_add_summary(struct trace *trace, const struct site *site, struct measures measures) {
    trace_add_summary_at(trace, trace_add_site(trace, site), measures);
}

struct summary *trace_add_summary_at(struct trace *trace, uint32_t site, struct measures measures) {
    if (!set_has(measures.known, MEASURE_SELF))
        measures_set(&measures, MEASURE_SELF, measures.value[MEASURE_TOTAL]);
    if (trace->stated_values.len > UINT32_MAX)
        mem_exhausted();
    vec_push(&trace->summaries,
             (struct summary){site, .first_value = (uint32_t)trace->stated_values.len,
                              .known = (uint32_t)measures.known});
    for (bit_set rest = measures.known; rest != 0;)
        vec_push(&trace->stated_values, measures.value[set_take(&rest)]);
    return &vec_last(&trace->summaries);
}

struct measures summary_measures(const struct trace *trace, const struct summary *summary) {
    struct measures measures = {.known = summary->known};
    const int64_t *value = &trace->stated_values.at[summary->first_value];
    for (bit_set rest = summary->known; rest != 0;)
        measures.value[set_take(&rest)] = *value++;
    return measures;
}

int64_t *summary_value(struct trace *trace, const struct summary *summary, enum measure which) {
    assert(set_has(summary->known, which));
    size_t before = (size_t)__builtin_popcountll(summary->known & ALL_OF(which));
    return &trace->stated_values.at[summary->first_value + before];
}

void warn_at(struct warnings *warnings, const char *path, enum place_unit unit,
             enum warning_kind kind, uint64_t place, const char *format, ...) {
    static const char *const units[] = {
        [PLACE_BYTE] = "byte", [PLACE_LINE] = "line", [PLACE_ROW] = "row"};
    struct warning *warning = &warnings->of[kind];
    warning_count(warning, 1);
    if (warning->example_count == MAX_EXAMPLES)
        return;
    struct buf text = {0};
    buf_printf(&text, "%s: %s %" PRIu64 ": ", path, units[unit], place);
    va_list args;
    va_start(args, format);
    buf_vprintf(&text, format, args);
    va_end(args);
    warning_example(warning, buf_cstr(&text));
    vec_free(&text);
}
