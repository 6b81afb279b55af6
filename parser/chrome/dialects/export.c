/* What `opstat export` writes. */
#include "trace/export.h"

#include "parser/chrome/dialect.h"
#include "trace/keys.h"

/* Its args have everyday names, which only its own traces should be searched for. */
static bool prepare(struct str head, bool chosen, MAYBE_UNUSED const struct request *request,
                    struct scan_plan *plan) {
    static const char *const marks[] = {EXPORT_MARKS_RUN, EXPORT_ANNOTATES, EXPORT_BEGINS_BACKWARD,
                                        EXPORT_NESTS, EXPORT_FLAT};
    const char *header = str_find(head, "\"" EXPORT_HEADER "\""),
               *events = str_find(head, "\"traceEvents\"");
    bool shown = header && events && header < events;
    if (!shown && !chosen)
        return false;
    plan_arg(plan, EXPORT_SCOPE, ARG_TEXT);
    for (bit_set keys = EXPORT_STATED_KEYS; keys != 0;)
        plan_arg(plan, key_infos[set_take(&keys)].name, ARG_TEXT);
    for (size_t i = 0; i < ARRAY_LEN(marks); i++)
        plan_arg(plan, marks[i], ARG_MARK);
    return shown;
}

static void label(const struct event *event, struct site *site) {
    enum scope scope;
    if (scope_from_name(event_arg(event, EXPORT_SCOPE), &scope))
        site->scope = scope;
    site->is_placed = true;
    event->trace->rounding = 1; /* it may be of a trace in picoseconds */
    for (bit_set keys = EXPORT_STATED_KEYS; keys != 0;) {
        enum key key = set_take(&keys);
        struct str value = event_arg(event, key_infos[key].name);
        if (value.at)
            site_set(event->trace, site, key,
                     key == KEY_THREAD && value.len == 0 ? STR_NULL : value);
    }
    site->marks_run = event_has_arg(event, EXPORT_MARKS_RUN);
    site->annotates = event_has_arg(event, EXPORT_ANNOTATES);
    site->nests = event_has_arg(event, EXPORT_NESTS);
    site->is_flat = event_has_arg(event, EXPORT_FLAT);
    if (event_has_arg(event, EXPORT_BEGINS_BACKWARD))
        site->phase = PHASE_BACKWARD;
}

static void finish(const struct catalog *catalog) {
    catalog->trace->is_excerpt = true;
    json_t *overhang = catalog_header(catalog, EXPORT_OVERHANG);
    if (tree_is_count(overhang, DECIMAL_LIMIT))
        catalog->trace->overhang = json_integer_value(overhang);
    json_decref(overhang);
}

const struct dialect export_dialect = {
    .name = EXPORT_FORMAT,
    .help = "a trace that opstat export wrote",
    .numbers = (const struct number_arg[]){{EXPORT_CORRELATION, NUMBER_CORRELATION},
                                           {EXPORT_BYTES, NUMBER_BYTES},
                                           {0}},
    .header_keys = (const char *const[]){EXPORT_HEADER, NULL},
    .prepare = prepare,
    .label = label,
    .finish = finish,
};
