/* Reads a Chrome trace: plans the scan, runs it, and has the result interpreted. */
#include "parser/chrome/dialects/registry.h"
#include "parser/chrome/document.h"
#include "parser/chrome/interpret.h"
#include "parser/reader.h"

static bool is_wanted(const struct dialect_arg *arg, const struct request *request) {
    if (arg->for_arguments && request->arguments)
        return true;
    if (arg->for_compiled)
        return request->compiled;
    bool is_for_nothing = arg->for_keys == 0 && arg->for_numbers == 0 && !arg->for_arguments;
    return is_for_nothing || arg->for_keys & request->keys || arg->for_numbers & request->numbers;
}

static void plan_dialect(struct scan_plan *plan, const struct request *request,
                         const struct dialect *dialect, bool skims) {
    bit_set own_numbers = dialect->own_numbers & ~(skims ? dialect->rare_numbers : 0);
    for (const struct dialect_arg *arg = dialect->args; arg && arg->name; arg++)
        if (is_wanted(arg, request))
            plan_arg(plan, arg->name, ARG_TEXT);
    for (const struct number_arg *arg = dialect->numbers; arg && arg->name; arg++)
        if (set_has(request->numbers | own_numbers, arg->number))
            plan_number(plan, arg);
    for (const char *const *mark = dialect->marks; mark && *mark; mark++)
        plan_arg(plan, *mark, ARG_MARK);
    if (dialect->lanes != LANES_NONE && set_has(request->keys, KEY_DEVICE))
        plan_arg(plan, "device", ARG_TEXT);
}

/* A large model's trace needs 2 or 3 MiB. Many threads get less each, to keep the total small. */
static size_t room_for_stencils(const struct read_tuning *tuning) {
    enum { MIB = 1 << 20 };
    if (tuning->portable || !json_has_vectors())
        return 0;
    return tuning->threads <= 4 ? 3 * MIB : MIB;
}

/* Returns the dialect if it is known already. */
static const struct dialect *plan_scan(struct scan_plan *plan, const struct request *request,
                                       const struct read_options *options, struct str head) {
    *plan = (struct scan_plan){.scale = SCALE_US,
                               .skip_nested = options->tuning.portable ? json_skip_nested_portably
                                                                       : json_best_skipper(),
                               .stencil_bytes = room_for_stencils(&options->tuning),
                               .arg_names = request->arg_names,
                               .allocations = request->allocations};
    plan_arg(plan, "name", ARG_TITLE);
    for (size_t i = 0; i < MAX_ARG_KEYS && request->arg_keys[i]; i++)
        plan_arg(plan, request->arg_keys[i] + strlen(ARG_PREFIX), ARG_TEXT);

    const struct dialect *known = NULL;
    for (const struct dialect *const *each = dialects; *each; each++) {
        const struct dialect *dialect = *each;
        bool chosen = str_is(str_of(options->format), dialect->name);
        if (options->format && !chosen)
            continue;
        plan_dialect(plan, request, dialect, options->skims);
        bool shown = !known && dialect->prepare && dialect->prepare(head, chosen, request, plan);
        if (shown || chosen)
            known = dialect;
    }
    return known || !options->format ? known : &plain_dialect;
}

/* `known` may be NULL. `cut_at` is where the input ends with the trace left open, or 0. */
static void finish_trace(struct catalog *catalog, const struct dialect *known, uint64_t cut_at) {
    name_threads(catalog);
    const struct dialect *dialect = known ? known : recognise(catalog);
    if (cut_at > 0 && !dialect->stays_open) {
        trace_warn(catalog->trace, WARN_TRUNCATED, cut_at, "the file ends before its events do");
        catalog->is_cut = true;
    }
    interpret(catalog, dialect);
}

static void chrome_read(struct source *src, const struct read_options *options,
                        struct trace *trace) {
    struct scan_plan plan;
    const struct dialect *known =
        plan_scan(&plan, trace->request, options, source_peek(src, HEAD_SIZE));
    struct sequence sequence;
    sequence_init(&sequence, trace, &plan);
    struct document_outcome outcome;
    if (document_read(src, &sequence, &outcome) && !outcome.is_trace)
        error_set_kind(trace->err, ERROR_UNRECOGNISED,
                       "this is JSON, but it holds no trace events");
    if (!options->format && sequence.catalogs.len > 1) /* the head does not speak for all */
        known = NULL;
    for (size_t i = 0; i < sequence.catalogs.len && !failed(trace->err); i++) {
        bool is_open = outcome.left_open && i + 1 == sequence.catalogs.len;
        finish_trace(&sequence.catalogs.at[i], known, is_open ? src->offset : 0);
    }
    sequence_free(&sequence);
}

static bool starts_as_json(struct str head) {
    head = str_trim_start(head);
    bool in_array = str_strip_prefix(&head, "[") || str_strip_prefix(&head, ",");
    head = str_trim_start(head);
    if (!str_strip_prefix(&head, "{"))
        return in_array && (head.len == 0 || head.at[0] == ']' || str_starts(head, "null"));
    head = str_trim_start(head);
    return head.len == 0 || head.at[0] == '"' || head.at[0] == '}';
}

static enum likeness chrome_probe(struct str head) {
    bool has_events = str_find(head, "\"traceEvents\"") || str_find(head, "\"ph\"") ||
                      str_find(head, "\"" SYSTEM_TEXT_KEY "\"");
    struct str rest = head, first_line = str_trim(str_split(&rest, '\n'));
    bool is_long_log = head.len == HEAD_SIZE && rest.at && str_ends(first_line, "}");
    if (starts_as_json(head) && has_events)
        return CERTAIN;
    if (starts_as_json(head)) /* a log may open with a line of JSON */
        return is_long_log ? UNLIKE : POSSIBLE;
    bool has_times = str_find(head, "\"ts\"") && str_find(head, "\"pid\"");
    return has_events && has_times ? POSSIBLE : UNLIKE;
}

const struct reader chrome_reader = {"chrome", "any Chrome trace, without a producer's rules",
                                     .probe = chrome_probe, .read = chrome_read};
