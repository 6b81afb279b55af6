#include "stats/timeline/runs.h"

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

static cover_list collect_markers(const struct trace *trace, const bool *marks) {
    bit_set scopes = 0;
    for (size_t i = 0; i < trace->sites.len; i++)
        scopes |= marks[i] ? BIT(trace->sites.at[i].scope) : 0;
    cover_list markers = {0};
    vec_each (track, &trace->tracks)
        for (size_t i = 0; set_has(scopes, track->scope) && i < track->spans.len; i++) {
            const struct span *span = &track->spans.at[i];
            if (marks[span->site])
                vec_push(&markers, (struct cover){track->thread, 0, *span});
        }
    return markers;
}

static void find_by_time(struct runs *runs, const struct trace *trace) {
    cover_list markers = collect_markers(trace, runs->marks);
    covers_sort(&markers);
    vec_each (marker, &markers) {
        vec_push(&runs->markers, (struct run_marker){marker->span.duration, marker->span.site});
        marker->value = (uint32_t)runs->markers.len;
    }
    if (markers.len > 0)
        runs->first_start = markers.at[0].span.start;
    covers_add_by_thread(&runs->covers, &markers);
    covers_add_for_any_thread(&runs->covers, &markers);
    vec_free(&markers);
}

/* Such a run lasts from its first span's start to its last one's end, on its longest track. */
static void find_by_place(struct runs *runs, const struct trace *trace) {
    runs->by_place = true;
    vec_extend(&runs->markers, trace->run_places.len);
    for (uint32_t i = 0; i < trace->run_places.len; i++)
        covers_add_step(&runs->covers, (int64_t)trace->run_places.at[i], i + 1);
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
            runs->markers.at[run - 1].length = MAX(runs->markers.at[run - 1].length, length);
            runs->first_start = MIN(runs->first_start, first);
        }
    }
}

void runs_find(struct runs *runs, const struct trace *trace, const struct regex *marker) {
    *runs = (struct runs){.first_start = INT64_MAX, .marks = choose_markers(trace, marker)};
    if (!marker && trace->run_places.len > 0)
        find_by_place(runs, trace);
    else
        find_by_time(runs, trace);
}

void runs_free(struct runs *runs) {
    vec_free(&runs->markers);
    free(runs->marks);
    covers_free(&runs->covers);
}
