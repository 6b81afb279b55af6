#include "parser/saved_document.h"

#include <inttypes.h>
#include <stdio.h>

#include "parser/json/pull.h"
#include "trace/keys.h"
#include "trace/schema.h"

/* What a field of a row stands for. */
struct meaning {
    enum { MEANS_NOTHING, MEANS_KEY, MEANS_OPS_OF_PATH, MEANS_MEASURE } kind;
    enum key key;
    enum measure measure;
};

struct reading {
    struct saved_document *document;
    struct trace *trace;
    struct json_pull json;
    struct interner fields; /* as written */
    VEC(struct meaning) meanings;
    struct buf scratch;
};

struct saved_row {
    struct site site;
    bit_set keys; /* that it has, if only as null */
    struct measures measures;
    const char *faulty_field;
};

static bool damaged(struct reading *r, uint64_t line, const char *cause) {
    return source_check(r->json.src, r->trace->err) &&
           error_set(r->trace->err, "line %" PRIu64 ": this saved report is cut or damaged: %s",
                     line, cause);
}

static bool unexpected(struct reading *r, const char *cause) {
    bool has_ended = json_pull_peek(&r->json) == EOF;
    return damaged(r, json_pull_line(&r->json), has_ended ? "premature end of input" : cause);
}

/* Parses what was just pulled. NULL after an error. */
static json_t *parse(struct reading *r, struct str text) {
    json_error_t why;
    json_t *value = tree_parse(text, &why);
    if (!value)
        damaged(r, json_pull_line_of(&r->json, text.at) + (uint64_t)MAX(why.line - 1, 0), why.text);
    return value;
}

static bool pull(struct reading *r, struct str *text) {
    if (json_pull_value(&r->json, text) == JSON_OK)
        return true;
    json_decref(parse(r, *text)); /* for its account of what is wrong */
    return unexpected(r, "invalid value");
}

static json_t *pull_tree(struct reading *r) {
    struct str text;
    return pull(r, &text) ? parse(r, text) : NULL;
}

static struct meaning find_meaning(const struct request *request, struct str name) {
    struct meaning meaning = {MEANS_KEY};
    if (request_find_key(request, name, &meaning.key))
        return meaning;
    for (enum measure m = 0; m < MEASURE_COUNT; m++)
        if (str_is(name, measure_infos[m].field))
            return (struct meaning){MEANS_MEASURE, .measure = m};
    bool is_list =
        str_strip_suffix(&name, SAVED_OPS_SUFFIX) && request_find_key(request, name, &meaning.key);
    meaning.kind = is_list && set_has(PATH_KEYS, meaning.key) ? MEANS_OPS_OF_PATH : MEANS_NOTHING;
    return meaning;
}

static struct meaning meaning_of(struct reading *r, struct str quoted_name) {
    uint32_t index = intern(&r->fields, quoted_name) - 1;
    if (index == r->meanings.len) {
        r->scratch.len = 0;
        json_decode(&r->scratch, quoted_name);
        vec_push(&r->meanings, find_meaning(r->trace->request, buf_str(&r->scratch)));
    }
    return r->meanings.at[index];
}

static bool read_integer(struct str text, int64_t *out) {
    char *end;
    *out = strtoll(text.at, &end, 10); /* a comma, a brace or a blank follows it */
    return end == str_end(text);
}

static void take_key(struct reading *r, struct saved_row *row, enum key key, struct str value) {
    struct trace *trace = r->trace;
    row->keys |= BIT(key);
    r->scratch.len = 0;
    json_decode(&r->scratch, value);
    struct str text = str_is(value, "null") ? STR_NULL : buf_str(&r->scratch);
    if (!set_has(PATH_KEYS, key)) {
        site_set(trace, &row->site, key, text);
    } else if (site_key(trace, &row->site, key) == 0) { /* else its list of ops came first */
        uint32_t path = 0;
        while (text.at)
            path = paths_extend(&trace->paths, path,
                                trace_string(trace, str_split(&text, *PATH_SEPARATOR)));
        site_set_key(trace, &row->site, key, path);
    }
}

static void take_ops(struct trace *trace, struct saved_row *row, enum key key, struct str value) {
    json_t *ops = tree_parse(value, NULL);
    uint32_t path = 0;
    for (size_t i = 0; i < json_array_size(ops); i++)
        path = paths_extend(&trace->paths, path,
                            trace_string(trace, tree_string(json_array_get(ops, i))));
    if (path != 0)
        site_set_key(trace, &row->site, key, path);
    json_decref(ops);
}

static void take_measure(struct reading *r, struct saved_row *row, enum measure measure,
                         struct str value) {
    r->document->measures |= BIT(measure);
    if (str_is(value, "null"))
        return;
    const struct measure_info *info = &measure_infos[measure];
    int64_t number;
    if (read_integer(value, &number) && (number >= 0 || info->may_be_negative))
        measures_set(&row->measures, measure, number);
    else if (!row->faulty_field)
        row->faulty_field = info->field;
}

static void take_field(struct reading *r, struct saved_row *row, struct meaning meaning,
                       struct str value) {
    switch (meaning.kind) {
    case MEANS_KEY: take_key(r, row, meaning.key, value); break;
    case MEANS_OPS_OF_PATH: take_ops(r->trace, row, meaning.key, value); break;
    case MEANS_MEASURE: take_measure(r, row, meaning.measure, value); break;
    case MEANS_NOTHING: break;
    }
}

/* Whether the value is valid at a glance: null, a string without escapes, or a short number. */
static bool is_plain(struct str value) {
    enum { SAFE_DIGITS = 18 };
    if (value.at[0] == '"')
        return json_find_string_stop(value.at + 1) == str_end(value) - 1;
    if (str_is(value, "null"))
        return true;
    struct str whole = str_take_digits(&value);
    if (whole.len == 0 || whole.len > SAFE_DIGITS)
        return false;
    if (str_strip_prefix(&value, ".") && str_take_digits(&value).len == 0)
        return false;
    if (str_strip_prefix(&value, "e-") && str_take_digits(&value).len == 0)
        return false;
    return value.len == 0;
}

/* Returns whether the row is sure to be valid JSON, which the scanner does not check. */
static bool take_fields(struct reading *r, struct str text, struct saved_row *row) {
    struct json_cursor c = {text.at, str_end(text), json_skip_nested_portably};
    bool is_sure = *c.at == '{';
    for (bool more = is_sure; more; more = *c.at == ',') {
        struct str name;
        c.at = json_skip_blanks(c.at + 1);
        if (json_skip_key(&c, &name) != JSON_OK)
            return false;
        const char *start = c.at;
        if (json_skip_value(&c) != JSON_OK)
            return false;
        struct str quoted_name = {name.at - 1, name.len + 2}, value = str_range(start, c.at);
        is_sure = is_sure && is_plain(quoted_name) && is_plain(value);
        take_field(r, row, meaning_of(r, quoted_name), value);
        c.at = json_skip_blanks(c.at);
    }
    return is_sure && c.at == str_end(text) - 1;
}

static void note_faults(struct saved_document *document, const struct saved_row *row,
                        size_t number) {
    for (enum key key = 0; key < KEY_COUNT; key++)
        if (document->first_without[key] == 0 && !set_has(row->keys, key))
            document->first_without[key] = number;
    bool has_time = (row->measures.known & (BIT(MEASURE_TOTAL) | BIT(MEASURE_SELF))) != 0;
    if (document->first_faulty == 0 && (row->faulty_field || !has_time)) {
        document->first_faulty = number;
        document->faulty_field = row->faulty_field;
    }
}

static void read_row(struct reading *r) {
    struct str text;
    if (!pull(r, &text))
        return;
    struct saved_row row = {0};
    if (!take_fields(r, text, &row))
        json_decref(parse(r, text));
    trace_add_summary(r->trace, &row.site, row.measures);
    note_faults(r->document, &row, r->trace->summaries.len);
}

/* After the opening bracket or an item: whether another item comes. */
static bool has_next(struct reading *r, char closer, bool is_first) {
    if (failed(r->trace->err) || json_pull_take(&r->json, closer))
        return false;
    return is_first || json_pull_take(&r->json, ',') ||
           unexpected(r, closer == ']' ? "']' expected" : "'}' expected");
}

typedef json_t *part_reader(struct reading *r);

/* Reads an object, in which `read_list` takes the field `list`, or reads any other value. */
static json_t *read_object(struct reading *r, const char *list, part_reader *read_list) {
    if (!json_pull_take(&r->json, '{'))
        return pull_tree(r);
    json_t *object = json_object();
    for (bool is_first = true; has_next(r, '}', is_first); is_first = false) {
        json_t *name = pull_tree(r);
        bool is_list = str_is(tree_string(name), list);
        if (!json_is_string(name) || !json_pull_take(&r->json, ':'))
            unexpected(r, "a field expected");
        else if (is_list && json_object_get(object, list))
            unexpected(r, "a list comes twice");
        else if (is_list && json_pull_take(&r->json, '['))
            json_object_set_new(object, list, read_list(r));
        else
            json_object_set_new(object, json_string_value(name), pull_tree(r));
        json_decref(name);
    }
    return object;
}

static json_t *read_rows(struct reading *r) {
    for (bool is_first = true; has_next(r, ']', is_first); is_first = false)
        read_row(r);
    return json_array();
}

static json_t *read_tables(struct reading *r) {
    json_t *tables = json_array();
    for (bool is_first = true; has_next(r, ']', is_first); is_first = false) {
        json_array_append_new(tables, read_object(r, SAVED_ROWS, read_rows));
        vec_push(&r->document->table_ends, r->trace->summaries.len);
    }
    return tables;
}

bool saved_document_read(struct saved_document *document, struct source *src, struct trace *trace) {
    struct reading r = {document, trace, {src}};
    document->head = read_object(&r, SAVED_TABLES, read_tables);
    if (!failed(trace->err) && json_pull_peek(&r.json) != EOF)
        unexpected(&r, "end of file expected");
    json_pull_free(&r.json);
    intern_free(&r.fields);
    vec_free(&r.meanings);
    vec_free(&r.scratch);
    return !failed(trace->err) && source_check(src, trace->err);
}

void saved_document_free(struct saved_document *document) {
    json_decref(document->head);
    vec_free(&document->table_ends);
}
