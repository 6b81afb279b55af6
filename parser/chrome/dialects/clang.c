/* clang -ftime-trace. */
#include "parser/chrome/dialect.h"

static bool is_sign(const struct event *event) {
    return str_is(event->name, "ExecuteCompiler") || str_is(event->name, "Total ExecuteCompiler");
}

static void label(const struct event *event, struct site *site) {
    if (str_starts(event->name, "Total "))
        site->scope = SCOPE_OTHER;
    struct origin *origin = event->trace->origins.at;
    struct str detail = event_arg(event, "detail");
    if (str_is(event->name, "OptModule") && detail.at && !origin->compiled)
        origin->compiled = str_copy(detail);
    site->nests = site->scope == SCOPE_ASYNC; /* since clang 19, an #include is a b and an e */
}

const struct dialect clang_dialect = {
    .name = COMPILER_FORMAT,
    .help = "clang -ftime-trace",
    .args = (const struct dialect_arg[]){{"detail", .for_compiled = true}, {0}},
    .header_keys = (const char *const[]){"beginningOfTime", NULL},
    .is_sign = is_sign,
    .label = label,
    .pairs_in_file_order = true, /* each e follows its b, and all share one id */
};
