#include "stats/timeline/runs.h"

#include "stats/timeline/processes.h"

/* Other scopes repeat the host's annotations, so a pattern takes them only if the host has none. */
static bool *choose_markers(const struct trace *trace, const struct regex *pattern) {
    bool *marks = mem_alloc(trace->sites.len, sizeof *marks), on_host = false;
    for (size_t i = 0; i < trace->sites.len; i++) {
        const struct site *site = &trace->sites.at[i];
        marks[i] = site->marks_run;
        if (!pattern)
            continue;
        struct str op = trace_text(trace, site->op);
        marks[i] = site_has_spans(site) && regex_find(pattern, op, NULL, trace->err);
        on_host |= marks[i] && site->scope == SCOPE_HOST;
    }
    for (size_t i = 0; on_host && i < trace->sites.len; i++)
        marks[i] &= trace->sites.at[i].scope == SCOPE_HOST;
    return marks;
}

static void add_markers(struct runs *runs, const struct trace *trace, const struct track *track,
                        const bool *marks, bool only_outermost, struct interner *processes) {
    const struct span *outer = NULL;
    vec_each (span, &track->spans) {
        if (!marks[span->site])
            continue;
        uint32_t process = span_site(trace, span)->process;
        uint32_t index = intern(processes, BYTES_OF(process)) - 1;
        struct recording_runs *recording = vec_slot(&runs->recordings, index);
        recording->process = process;
        if (outer && span->start < span_end(outer) && span_end(span) <= span_end(outer)) {
            recording->false_runs++;
            continue;
        }
        outer = only_outermost ? span : NULL;
        vec_push(&recording->markers,
                 (struct run_marker){{span->start, span_end(span)}, span->duration, span});
    }
}

static int by_start(const void *left, const void *right) {
    const struct run_marker *a = left, *b = right;
    return span_compare(a->span, b->span);
}

/* It looks back from the end of each track, so it is for the last markers. */
static bool holds_an_op(const struct trace *trace, const struct run_marker *marker) {
    uint32_t process = span_site(trace, marker->span)->process;
    vec_each (track, &trace->tracks)
        for (size_t i = track->spans.len; i-- > 0 && track->scope == SCOPE_HOST;) {
            const struct span *span = &track->spans.at[i];
            const struct site *site = span_site(trace, span);
            if (site->process != process || span->start < marker->time.from)
                break;
            if (site->launches && span->start < marker->time.to)
                return true;
        }
    return false;
}

static void drop_stub(struct recording_runs *recording, const struct trace *trace) {
    if (recording->markers.len < 2)
        return;
    const struct run_marker *last = &vec_last(&recording->markers);
    if (!span_site(trace, last->span)->may_be_stub)
        return;
    if (!holds_an_op(trace, last) && holds_an_op(trace, last - 1)) {
        recording->markers.len--;
        recording->false_runs++;
    }
}

static void cover_with_markers(struct recording_runs *recording, const struct trace *trace) {
    cover_list covers = {0};
    vec_each (marker, &recording->markers)
        vec_push(&covers, (struct cover){span_site(trace, marker->span)->thread,
                                         (uint32_t)covers.len + 1, *marker->span});
    covers_add_by_thread(&recording->covers, &covers);
    covers_add_for_any_thread(&recording->covers, &covers);
    vec_free(&covers);
}

static void assign_sites(struct runs *runs, const struct trace *trace,
                         const struct interner *processes) {
    uint32_t *owners = processes_of_sites(trace);
    runs->site_has_runs = mem_alloc(trace->sites.len, sizeof *runs->site_has_runs);
    for (size_t i = 0; i < trace->sites.len; i++) {
        uint32_t number = intern_find(processes, BYTES_OF(owners[i]));
        runs->site_has_runs[i] = number != 0;
        owners[i] = MAX(number, 1) - 1;
    }
    runs->recording_of_site = owners;
}

static void find_by_time(struct runs *runs, const struct trace *trace,
                         const struct regex *pattern) {
    bool *marks = choose_markers(trace, pattern);
    bit_set scopes = 0;
    for (size_t i = 0; i < trace->sites.len; i++)
        scopes |= marks[i] ? BIT(trace->sites.at[i].scope) : 0;
    struct interner processes = {0};
    vec_each (track, &trace->tracks)
        if (set_has(scopes, track->scope))
            add_markers(runs, trace, track, marks, pattern != NULL, &processes);
    vec_each (recording, &runs->recordings) {
        vec_sort(&recording->markers, by_start);
        drop_stub(recording, trace);
        cover_with_markers(recording, trace);
    }
    if (runs->recordings.len > 1)
        assign_sites(runs, trace, &processes);
    intern_free(&processes);
    free(marks);
}

/* Such a run lasts from its first span's start to its last one's end, on its longest track. */
static void find_by_place(struct runs *runs, const struct trace *trace) {
    struct recording_runs *recording = runs->recordings.at;
    runs->by_place = true;
    for (uint32_t i = 0; i < trace->run_places.len; i++) {
        vec_push(&recording->markers, (struct run_marker){{INT64_MAX, INT64_MIN}});
        covers_add_step(&recording->covers, (int64_t)trace->run_places.at[i], i + 1);
    }
    vec_each (track, &trace->tracks) {
        uint32_t current = 0;
        int64_t first = 0;
        vec_each (span, &track->spans) {
            uint32_t run = run_of(runs, track->thread, span);
            if (run != current)
                first = span->start;
            current = run;
            int64_t length;
            if (run == 0 || __builtin_sub_overflow(span_end(span), first, &length))
                continue;
            struct run_marker *marker = &recording->markers.at[run - 1];
            marker->length = MAX(marker->length, length);
            intervals_widen(&marker->time, (struct interval){first, span_end(span)});
        }
    }
}

void runs_find(struct runs *runs, const struct trace *trace, const struct regex *marker) {
    *runs = (struct runs){0};
    vec_extend(&runs->recordings, 1);
    if (!marker && trace->run_places.len > 0)
        find_by_place(runs, trace);
    else
        find_by_time(runs, trace, marker);
}

void runs_free(struct runs *runs) {
    vec_each (recording, &runs->recordings) {
        vec_free(&recording->markers);
        covers_free(&recording->covers);
    }
    vec_free(&runs->recordings);
    free(runs->recording_of_site);
    free(runs->site_has_runs);
}
