#include "parser/xla.h"

#include "parser/lanes.h"
#include "trace/kind.h"

static void label_host(struct trace *trace, struct site *site, const struct xla_stats *stats) {
    struct str op = trace_text(trace, site->op);
    if (str_starts(op, "$")) {
        site->scope = SCOPE_PYTHON;
    } else if (str_starts(op, "end: ")) {
        site->scope = SCOPE_OTHER;
    } else {
        site->marks_run = stats->step_num.at != NULL;
        site_set(trace, site, KEY_MARKED_STEP, stats->step_num);
        site->launches = !stats->has_correlation;
    }
}

void xla_label(struct trace *trace, struct site *site, const struct xla_stats *stats) {
    trace->rounding = 1; /* starts and durations are in picoseconds, and are rounded apart */
    if (str_is(trace_text(trace, site->op), "Trace Buffers Dropped"))
        warn(&trace->warnings, WARN_LOST_EVENTS,
             "%s: a TPU's trace outgrew its buffers; record fewer steps", trace->path);
    if (!label_lane(trace, site, LANES_XLA, STR_NULL))
        label_host(trace, site, stats);
    if (site->scope != SCOPE_DEVICE)
        return;
    if (stats->moves_memory)
        site_set_kind(trace, site, KIND_MEMORY);
    if (stats->hlo_op.len > 0)
        site_set(trace, site, KEY_LAUNCHER, stats->hlo_op);
    if (stats->tf_op.len > 0)
        site_set(trace, site, KEY_SPARE_LAUNCHER, stats->tf_op);
}

struct str xla_bytes_moved(struct str details) {
    while (details.len > 0) {
        struct str word = str_take_word(&details);
        if (str_strip_prefix(&word, "size:") || str_strip_prefix(&word, "num_bytes:"))
            return str_take_digits(&word);
    }
    return details;
}
