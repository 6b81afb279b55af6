#include "stats/timeline/runs.h"

/* Other scopes repeat the host's annotations, so they mark runs only if the host does not. */
static void choose_markers(struct trace *trace, const struct regex *pattern) {
    bool on_host = false;
    vec_each (site, &trace->sites) {
        struct str op = trace_text(trace, site->op);
        site->marks_run = site_has_spans(site) && regex_find(pattern, op, NULL, trace->err);
        on_host |= site->marks_run && site->scope == SCOPE_HOST;
    }
    vec_each (site, &trace->sites)
        site->marks_run &= !on_host || site->scope == SCOPE_HOST;
}

static cover_list collect_markers(const struct trace *trace) {
    bit_set scopes = 0;
    vec_each (site, &trace->sites)
        scopes |= site->marks_run ? BIT(site->scope) : 0;
    cover_list markers = {0};
    vec_each (track, &trace->tracks)
        for (size_t i = 0; set_has(scopes, track->scope) && i < track->spans.len; i++) {
            const struct span *span = &track->spans.at[i];
            mem_fetch_ahead(span);
            if (span_site(trace, span)->marks_run)
                vec_push(&markers, (struct cover){track->thread, 0, *span});
        }
    return markers;
}

static void find_by_time(struct runs *runs, const struct trace *trace) {
    cover_list markers = collect_markers(trace);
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
            mem_fetch_ahead(span);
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

void runs_find(struct runs *runs, struct trace *trace, const struct regex *marker) {
    *runs = (struct runs){.first_start = INT64_MAX};
    if (marker)
        choose_markers(trace, marker);
    if (!marker && trace->run_places.len > 0)
        find_by_place(runs, trace);
    else
        find_by_time(runs, trace);
}

void runs_free(struct runs *runs) {
    vec_free(&runs->markers);
    covers_free(&runs->covers);
}
