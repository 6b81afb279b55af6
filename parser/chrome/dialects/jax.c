/* XLA's *.trace.json.gz, from JAX or TensorFlow 2. */
#include "parser/chrome/dialect.h"
#include "parser/xla.h"

static bool is_sign(const struct event *event) {
    static const char *const planes[] = {"/host:CPU", "/device:GPU:", "/device:TPU:"};
    for (size_t i = 0; i < ARRAY_LEN(planes); i++)
        if (str_find(event->process_name, planes[i]))
            return true;
    return event_has_arg(event, "step_num");
}

static void label(const struct event *event, struct site *site) {
    struct xla_stats stats = {
        .step_num = event_arg(event, "step_num"),
        .has_correlation = event_has_arg(event, "correlation_id"),
        .moves_memory =
            event_has_arg(event, "memcpy_details") || event_has_arg(event, "memset_details"),
        .hlo_op = event_arg(event, "hlo_op"),
        .tf_op = event_arg(event, "tf_op"),
    };
    if (event_arg(event, "hlo_category").at)
        site_set(event->trace, site, KEY_WORK, event_arg(event, "hlo_category"));
    xla_label(event->trace, site, &stats);
}

/* The exporter keeps the earliest events up to its cap, and says nothing of the rest. */
static void warn_of_cap(const struct catalog *catalog) {
    enum { OLD_CAP = 1000000, NEW_CAP = 5000000 };
    struct trace *trace = catalog->trace;
    size_t count = 0;
    vec_each (track, &trace->tracks)
        count += track->spans.len;
    if (count == OLD_CAP || count == NEW_CAP)
        warn(&trace->warnings, WARN_LOST_EVENTS,
             "%s: it has exactly %zu spans, where XLA stops writing; give the .xplane.pb, which "
             "has them all",
             trace->path, count);
}

const struct dialect jax_dialect = {
    .name = "jax",
    .help = "JAX or TensorFlow 2 profiler trace",
    .args = (const struct dialect_arg[]){{"step_num"},
                                         {"hlo_category"},
                                         {"hlo_op", BIT(KEY_LAUNCHER)},
                                         {"tf_op", BIT(KEY_LAUNCHER)},
                                         {0}},
    .marks = (const char *const[]){"correlation_id", "memcpy_details", "memset_details", NULL},
    .numbers = (const struct number_arg[]){{"correlation_id", NUMBER_CORRELATION},
                                           {"memcpy_details", NUMBER_BYTES, xla_bytes_moved},
                                           {"memset_details", NUMBER_BYTES, xla_bytes_moved},
                                           {0}},
    .is_sign = is_sign,
    .label = label,
    .finish = warn_of_cap,
};
