/* The results.json of AMD's first rocprof. */
#include "parser/chrome/dialect.h"
#include "trace/device.h"

static bool is_sign(const struct event *event) {
    return str_is(event->process_name, "CPU HIP API") || str_is(event->process_name, "CPU HSA API");
}

/* It names this process even when it has traced no API. */
static bool is_weak_sign(const struct event *event) {
    return str_is(event->process_name, "COPY");
}

/* All copies share one process, whatever their device. */
static void label(const struct event *event, struct site *site) {
    struct str device = event_arg(event, "dev-id");
    if (str_is(event->process_name, "COPY") && device.at)
        site_number_device(event->trace, site, device);
}

const struct dialect rocprof_dialect = {
    .name = "rocprof",
    .help = "rocprof results.json",
    .args = (const struct dialect_arg[]){{"dev-id", BIT(KEY_DEVICE)}, {0}},
    .is_sign = is_sign,
    .is_weak_sign = is_weak_sign,
    .lanes = LANES_ROCPROF,
    .label = label,
};
