#include "trace/prepare.h"

#include "trace/device.h"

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

void trace_prepare(struct trace *trace, const label_rules *labels, const rename_list *renames) {
    if (!trace->saved) { /* whose rows no longer have what these go by */
        if (labels)
            trace_relabel(trace, labels);
        trace_note_unknown_devices(trace);
        trace_label_kinds(trace); /* before the renames, which do not change what a kernel does */
    }
    trace_close(trace);
    bool is_renamed = trace->saved && trace->saved->is_renamed;
    if (renames && !is_renamed)
        trace_rename_ops(trace, renames);
    if (!trace->is_table)
        take_rank(trace);
    vec_each (track, &trace->tracks)
        spans_sort(&track->spans);
}
