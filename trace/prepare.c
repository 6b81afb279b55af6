#include "trace/prepare.h"

#include <inttypes.h>

#include "base/intervals.h"
#include "trace/device.h"
#include "trace/source.h"
#include "trace/stage.h"

static void take_rank(struct trace *trace) {
    uint32_t rank = 0;
    vec_each (site, &trace->sites) {
        if (site->rank == 0)
            continue;
        if (rank != 0 && site->rank != rank)
            return;
        rank = site->rank;
    }
    struct origin *origin = trace->origins.at;
    origin->has_rank = rank != 0 && decimal_read(trace_text(trace, rank), 0, &origin->rank);
}

/* From the first start to the last end. Empty if the host has no spans. */
static struct interval time_of_host(const struct trace *trace) {
    struct interval host = {INT64_MAX, INT64_MIN};
    vec_each (track, &trace->tracks)
        for (size_t i = 0; track->scope == SCOPE_HOST && i < track->spans.len; i++)
            intervals_widen(
                &host, (struct interval){track->spans.at[i].start, span_end(&track->spans.at[i])});
    return host;
}

/* A driver now and then stamps a kernel by another clock, which would stretch the device's time. */
static void drop_distant_device_spans(struct trace *trace) {
    struct interval host = time_of_host(trace);
    if (host.from > host.to)
        return;
    double reach = MAX(60e9, 10 * ((double)host.to - (double)host.from));
    vec_each (track, &trace->tracks) {
        if (track->scope != SCOPE_DEVICE)
            continue;
        size_t kept = 0;
        vec_each (span, &track->spans) {
            double distance =
                MAX((double)host.from - (double)span->start, (double)span->start - (double)host.to);
            if (distance <= reach)
                track->spans.at[kept++] = *span;
            else
                trace_warn(trace, WARN_BAD_EVENT, span->place,
                           "skipped '%.*s', which starts %.0f s away from all the host's spans",
                           STR_BRIEF(trace_text(trace, span_site(trace, span)->name)),
                           distance / 1e9);
        }
        track->spans.len = kept;
    }
}

static void note_refusal(struct trace *trace) {
    vec_each (event, &trace->allocations)
        if (event->kind == REQUEST_REFUSED) {
            origin_notice(trace->origins.at, OUT_OF_MEMORY_FACT,
                          "The program ran out of memory: %s refused %" PRId64
                          " bytes. `opstat memory` says who held it.",
                          trace_text(trace, trace->sites.at[event->site].device).at, event->bytes);
            return;
        }
}

void trace_prepare(struct trace *trace, const label_rules *labels, const rename_list *renames) {
    if (!trace->saved) { /* whose rows no longer have what these go by */
        if (labels)
            trace_relabel(trace, labels);
        trace_note_unknown_devices(trace);
        if (set_has(trace->request->keys, KEY_SOURCE))
            trace_label_sources(trace);
        if (set_has(trace->request->keys, KEY_STAGE))
            trace_label_stages(trace);
        trace_label_kinds(trace); /* before the renames, which do not change what a kernel does */
    }
    trace_forget_identities(trace);
    bool is_renamed = trace->saved && trace->saved->is_renamed;
    if (renames && !is_renamed)
        trace_rename_ops(trace, renames);
    if (!trace->is_table)
        take_rank(trace);
    if (trace_has_scope(trace, SCOPE_DEVICE))
        drop_distant_device_spans(trace);
    vec_each (track, &trace->tracks)
        spans_sort(&track->spans);
    allocations_sort(&trace->allocations);
    note_refusal(trace);
}
