/* opstat's own JSON report, read back as a table. */
#include "parser/reader.h"
#include "parser/saved_document.h"
#include "parser/saved_inputs.h"
#include "trace/keys.h"
#include "trace/schema.h"

struct saved_key {
    const char *name;
    enum key key;
};

struct report_reading {
    struct trace *trace;
    const struct read_options *now;
    struct saved_document document;
    const json_t *root, *options;
    VEC(struct saved_key) keys;
    struct saved_inputs inputs;
};

static bool malformed(struct report_reading *r, const char *what) {
    return saved_malformed(r->trace, what);
}

static bool check_schema(struct report_reading *r) {
    struct error *err = r->trace->err;
    struct str schema = tree_string(json_object_get(r->root, SAVED_SCHEMA)), command = schema;
    if (str_is(schema, REPORT_SCHEMA))
        return true;
    if (!str_starts(schema, SCHEMA_FAMILY))
        return error_set_kind(err, ERROR_UNRECOGNISED,
                              "this is JSON, but it holds no trace events and is no opstat report");
    if (str_strip_prefix(&command, SCHEMA_FAMILY "-")) {
        struct str name = str_split(&command, '/');
        return error_set_kind(err, ERROR_UNRECOGNISED,
                              "this is the result of `opstat %.*s`; only a report can be an input",
                              STR_BRIEF(name));
    }
    return error_set(err,
                     "unknown schema '%.*s'; this opstat reads " REPORT_SCHEMA ", so upgrade it",
                     STR_BRIEF(schema));
}

static bool read_options(struct report_reading *r) {
    r->options = json_object_get(r->root, SAVED_OPTIONS);
    r->trace->saved->is_renamed = saved_option_is_in_force(r->options, r->now, SAVED_RENAME);
    const json_t *per_run = json_object_get(r->options, SAVED_PER_RUN);
    if (per_run && !json_is_null(per_run))
        return error_set(r->trace->err, "this report holds per-run figures, which cannot be added "
                                        "up; save it without --per-run");
    return true;
}

static bool read_keys(struct report_reading *r) {
    const json_t *by = json_object_get(r->root, SAVED_BY);
    if (json_array_size(by) == 0)
        return malformed(r, SAVED_BY);
    bit_set keys = 0;
    for (size_t i = 0; i < json_array_size(by); i++) {
        struct str name = tree_string(json_array_get(by, i));
        enum key key;
        if (!name.at)
            return malformed(r, SAVED_BY);
        if (!request_find_key(r->trace->request, name, &key))
            continue;
        vec_push(&r->keys, (struct saved_key){name.at, key});
        keys |= BIT(key);
    }
    r->inputs = (struct saved_inputs){r->trace, r->now, keys};
    return true;
}

static bool check_measures(struct report_reading *r, size_t row) {
    const struct saved_document *document = &r->document;
    if (document->first_faulty != row + 1)
        return true;
    if (document->faulty_field)
        return malformed(r, document->faulty_field);
    return error_set(r->trace->err, "this report has neither total nor self time; "
                                    "save it with the default columns");
}

/* Whether the row's keys say which tensors its calls had, so that their bytes can be worked out. */
static bool tells_tensors(const struct report_reading *r, const struct summary *row) {
    if (set_has(r->inputs.keys, KEY_SIGNATURE))
        return set_has(row->known, MEASURE_CALLS);
    bool has_shape = site_key(r->trace, &r->trace->sites.at[row->site], KEY_SHAPE) != 0;
    return set_has(r->inputs.keys, KEY_SHAPE) && !has_shape;
}

/* A report that was saved without a column may still have had calls with that measure. */
static bit_set unstated_measures(const struct report_reading *r, const struct summary *row,
                                 enum scope scope) {
    bit_set possible = BIT(MEASURE_TIMED_FLOPS) | BIT(MEASURE_FLOPS_TIME) |
                       BIT(MEASURE_TIMED_BYTES) | BIT(MEASURE_BYTES_TIME);
    if (scope == SCOPE_HOST)
        possible |= BIT(MEASURE_GPU) | BIT(MEASURE_FLOPS);
    if (scope == SCOPE_DEVICE)
        possible |= BIT(MEASURE_EXPOSED) | BIT(MEASURE_BYTES);
    bit_set unstated = possible & ~r->document.measures;
    bool lacks_bytes = scope == SCOPE_DEVICE
                           ? r->inputs.is_from_1_0 /* which gave a kernel its launcher's bytes */
                           : !set_has(row->known, MEASURE_BYTES) && !tells_tensors(r, row);
    return lacks_bytes ? unstated | BIT(MEASURE_BYTES) : unstated;
}

/* Leaves the row's site with its scope and with the report's keys, and no others. */
static bool finish_row(struct report_reading *r, size_t row, enum scope scope) {
    struct trace *trace = r->trace;
    struct summary *summary = &trace->summaries.at[row];
    struct site *as_read = &trace->sites.at[summary->site], site = {.scope = scope};
    vec_each (saved, &r->keys) {
        if (r->document.first_without[saved->key] == row + 1)
            return malformed(r, saved->name);
        site_set_key(trace, &site, saved->key, site_key(trace, as_read, saved->key));
    }
    struct str file = trace_text(trace, site_key(trace, &site, KEY_FILE));
    struct str run = trace_text(trace, site_key(trace, &site, KEY_RUN));
    *as_read = site;
    summary->unstated = (uint32_t)unstated_measures(r, summary, scope);
    return check_measures(r, row) && saved_inputs_place(&r->inputs, file, run, summary);
}

static bool read_table(struct report_reading *r, const json_t *table, size_t index) {
    enum scope scope;
    if (!scope_from_name(tree_string(json_object_get(table, SAVED_SCOPE)), &scope))
        return malformed(r, SAVED_SCOPE);
    json_int_t hidden = json_integer_value(json_object_get(table, SAVED_HIDDEN_ROWS));
    if (hidden > 0)
        return error_set_kind(r->trace->err, ERROR_INCOMPLETE,
                              "this report has %" JSON_INTEGER_FORMAT
                              " hidden rows, so it is not whole; "
                              "save it without --top, --min-percent and --depth",
                              hidden);
    const json_t *busy = json_object_get(table, SAVED_BUSY);
    if (tree_is_count(busy, INT64_MAX))
        r->trace->stated_busy[scope] = json_integer_value(busy);
    const json_t *outside = json_object_get(table, SAVED_OUTSIDE_RUNS);
    if (tree_is_count(outside, INT64_MAX))
        r->trace->saved->outside_runs[scope] = json_integer_value(outside);
    if (!json_is_array(json_object_get(table, SAVED_ROWS)))
        return malformed(r, SAVED_ROWS);
    const size_t *ends = r->document.table_ends.at;
    for (size_t first = index > 0 ? ends[index - 1] : 0, row = first; row < ends[index]; row++)
        if (!finish_row(r, row, scope))
            return error_locate(r->trace->err, "row %zu of %s", row - first + 1,
                                scope_names[scope]);
    return true;
}

static bool read_report(struct report_reading *r) {
    if (!check_schema(r) || !read_options(r) || !read_keys(r) ||
        !saved_inputs_read(&r->inputs, r->root))
        return false;
    const json_t *tables = json_object_get(r->root, SAVED_TABLES);
    if (!json_is_array(tables))
        return malformed(r, SAVED_TABLES);
    for (size_t i = 0; i < json_array_size(tables); i++)
        if (!read_table(r, json_array_get(tables, i), i))
            return false;
    saved_inputs_mend_runs(&r->inputs, r->options);
    warnings_from_json(&r->trace->warnings, json_object_get(r->root, SAVED_WARNINGS));
    return true;
}

/* Passes over `token` and the blanks before it. */
static bool take_token(struct str *text, const char *token) {
    *text = str_trim_start(*text);
    return str_strip_prefix(text, token);
}

static bool names_our_schema(struct str text) {
    const char *field = "\"" SAVED_SCHEMA "\"", *schema = str_find(text, field);
    if (!schema || str_find(str_range(text.at, schema), "\"traceEvents\""))
        return false;
    text = str_range(schema + strlen(field), str_end(text));
    return take_token(&text, ":") && take_token(&text, "\"" SCHEMA_FAMILY);
}

/* With sorted keys, a long list of inputs comes between the keys and the schema. */
static bool starts_as_sorted_report(struct str text) {
    if (!take_token(&text, "\"" SAVED_BY "\"") || !take_token(&text, ":"))
        return false;
    if (!take_token(&text, "["))
        return false;
    return str_find(text, "\"" SAVED_INPUTS "\"") && !str_find(text, "\"traceEvents\"");
}

/* In some other order, the rows may come before the schema. */
static bool starts_with_our_rows(struct str text) {
    if (!str_find(text, "\"" SAVED_TABLES "\"") || !str_find(text, "\"" SAVED_ROWS "\""))
        return false;
    return str_find(text, "\"" SAVED_SELF "\"") && !str_find(text, "\"traceEvents\"");
}

static enum likeness probe(struct str head) {
    if (!take_token(&head, "{"))
        return UNLIKE;
    if (names_our_schema(head) || starts_as_sorted_report(head))
        return CERTAIN;
    return starts_with_our_rows(head) ? CERTAIN : UNLIKE;
}

static void read_saved(struct source *src, const struct read_options *options,
                       struct trace *trace) {
    struct report_reading r = {.trace = trace, .now = options};
    trace->is_table = true;
    trace->saved = mem_alloc(1, sizeof *trace->saved);
    if (saved_document_read(&r.document, src, trace)) {
        r.root = r.document.head;
        read_report(&r);
    }
    saved_document_free(&r.document);
    vec_free(&r.keys);
    saved_inputs_free(&r.inputs);
}

const struct reader saved_reader = {"opstat", "a report saved as JSON", .probe = probe,
                                    .read = read_saved};
