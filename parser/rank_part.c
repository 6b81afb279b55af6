/* What `opstat ranks --part` saved. Each rank becomes a trace without spans. */
#include "base/json.h"
#include "parser/reader.h"
#include "trace/schema.h"

static bool malformed(struct trace *trace, const char *field) {
    return error_set(trace->err, "not a whole part of `opstat ranks`: \"%s\" is missing or wrong",
                     field);
}

static bool read_collective(struct trace *trace, const json_t *row) {
    int64_t numbers[PART_FIELD_COUNT];
    for (enum part_field field = PART_ISSUED; field < PART_FIELD_COUNT; field++) {
        const json_t *value = json_object_get(row, part_fields[field]);
        bool may_be_null = field > PART_END;
        numbers[field] = json_is_integer(value) ? json_integer_value(value) : -1;
        if (!(may_be_null && json_is_null(value)) && !tree_is_count(value, DECIMAL_LIMIT))
            return malformed(trace, part_fields[field]);
    }
    size_t kind;
    if (!names_find((struct names){collective_names, sizeof *collective_names, POINT_TO_POINT},
                    tree_string(json_object_get(row, part_fields[PART_KIND])), &kind))
        return malformed(trace, part_fields[PART_KIND]);
    if (numbers[PART_END] < numbers[PART_START])
        return malformed(trace, part_fields[PART_END]);
    vec_push(&trace->collectives,
             (struct collective){
                 numbers[PART_ISSUED], numbers[PART_START], numbers[PART_END],
                 numbers[PART_SEQUENCE], numbers[PART_ELEMENTS], numbers[PART_BYTES],
                 trace_string(trace, tree_string(json_object_get(row, part_fields[PART_GROUP]))),
                 trace_string(trace, tree_string(json_object_get(row, part_fields[PART_STEP]))),
                 (uint32_t)MIN(MAX(numbers[PART_GROUP_SIZE], 0), UINT32_MAX),
                 (enum collective_kind)kind});
    return true;
}

static bool read_rank(struct trace *trace, const json_t *table) {
    const json_t *rows = json_object_get(table, SAVED_ROWS);
    if (!tree_is_count(json_object_get(table, PART_RANK), UINT32_MAX))
        return malformed(trace, PART_RANK);
    if (!json_is_array(rows))
        return malformed(trace, SAVED_ROWS);
    trace_set_format(trace, PART_FORMAT);
    struct buf text = {0};
    tree_add_text(&text, json_object_get(table, PART_RANK));
    trace_add_site(trace, &(struct site){.rank = trace_string(trace, buf_str(&text))});
    text.len = 0;
    tree_add_text(&text, json_object_get(table, PART_WORLD_SIZE));
    origin_note(trace->origins.at, FACT_SETUP, WORLD_SIZE_FACT, buf_str(&text));
    text.len = 0;
    tree_add_text(&text, json_object_get(table, PART_GROUP_COUNT));
    origin_note(trace->origins.at, FACT_DETAIL, GROUP_COUNT_FACT, buf_str(&text));
    vec_free(&text);
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (!read_collective(trace, json_array_get(rows, i)))
            return false;
    return true;
}

static void read_ranks(struct trace *trace, const json_t *root) {
    const json_t *tables = json_object_get(root, SAVED_TABLES);
    if (!str_is(tree_string(json_object_get(root, SAVED_SCHEMA)), PART_SCHEMA))
        error_set(trace->err, "this opstat reads parts of " PART_SCHEMA ", so upgrade it");
    else if (json_array_size(tables) == 0)
        malformed(trace, SAVED_TABLES);
    warnings_from_json(&trace->warnings, json_object_get(root, SAVED_WARNINGS));
    struct trace *own = trace;
    for (size_t i = 0; i < json_array_size(tables) && !failed(trace->err); i++) {
        own = i > 0 ? trace_add_next(trace, own, i + 1) : trace;
        read_rank(own, json_array_get(tables, i));
    }
}

static size_t pull(void *to, size_t size, void *src) {
    return source_read(src, to, size);
}

static void read_part(struct source *src, MAYBE_UNUSED const struct read_options *options,
                      struct trace *trace) {
    if (!set_has(trace->request->numbers, NUMBER_COLLECTIVE)) {
        error_set_kind(trace->err, ERROR_UNRECOGNISED,
                       "this is a part of a job; give it to `opstat ranks`");
        return;
    }
    json_error_t why;
    json_t *root = json_load_callback(pull, src, JSON_ALLOW_NUL, &why);
    if (source_check(src, trace->err) && !root)
        error_set(trace->err, "line %d: not a whole part of `opstat ranks`: %s", why.line,
                  why.text);
    if (!failed(trace->err))
        read_ranks(trace, root);
    json_decref(root);
}

/* It may have been indented anew, with its keys sorted, and then its inputs come before its schema.
 */
static enum likeness probe(struct str head) {
    bool is_object = str_starts(str_trim_start(head), "{");
    return is_object && str_find(head, "\"opstat-ranks-part/") && !str_find(head, "\"traceEvents\"")
               ? CERTAIN
               : UNLIKE;
}

const struct reader rank_part_reader = {PART_FORMAT, "what `opstat ranks --part` saved",
                                        .probe = probe, .read = read_part};
