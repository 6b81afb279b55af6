#include "parser/saved_inputs.h"

#include "trace/keys.h"
#include "trace/schema.h"

bool saved_malformed(struct trace *trace, const char *field) {
    return error_set(trace->err, "not a whole opstat report: \"%s\" is missing or wrong", field);
}

bool saved_option_is_in_force(const json_t *options, const struct read_options *now,
                              const char *option) {
    return json_equal(json_object_get(options, option), json_object_get(now->recorded, option));
}

static bool keeps_runs(const struct saved_inputs *inputs) {
    return set_has(inputs->keys, KEY_FILE) && set_has(inputs->keys, KEY_RUN);
}

static uint32_t qualified(struct trace *trace, const struct interner *shared, struct str path) {
    if (intern_find(shared, path) == 0 || str_is(path, trace->path))
        return trace_string(trace, path);
    return trace_printf(trace, "%s:%.*s", trace->path, (int)path.len, path.at);
}

void saved_qualify_paths(struct trace *trace, const struct interner *shared) {
    if (intern_count(shared) == 0)
        return;
    vec_each (site, &trace->sites) {
        struct str path = trace_text(trace, site_key(trace, site, KEY_FILE));
        site_set_key(trace, site, KEY_FILE, qualified(trace, shared, path));
    }
    vec_each (origin, &trace->origins) {
        uint32_t path = qualified(trace, shared, str_of(origin->path));
        free(origin->path);
        origin->path = str_copy(trace_text(trace, path));
    }
}

static bool add_origin(struct saved_inputs *inputs, const json_t *input, const json_t *options) {
    struct trace *trace = inputs->trace;
    struct origin origin = {0};
    if (!origin_from_json(&origin, input, options))
        return saved_malformed(trace, SAVED_INPUTS);
    const char *path = origin.path;
    vec_push(&trace->origins, origin);
    if (intern(&inputs->paths, str_of(path)) < trace->origins.len)
        error_set(trace->err,
                  "two of this report's inputs are called '%.*s', so their runs cannot be "
                  "told apart; save it from files with different paths",
                  STR_BRIEF(str_of(path)));
    return !failed(trace->err);
}

static bool read_origins(struct saved_inputs *inputs, const json_t *list, const json_t *options) {
    struct trace *trace = inputs->trace;
    if (keeps_runs(inputs) && json_array_size(list) == 0)
        return saved_malformed(trace, SAVED_INPUTS);
    if (keeps_runs(inputs))
        origins_free(&trace->origins);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *input = json_array_get(list, i);
        if (keeps_runs(inputs) && !add_origin(inputs, input, options))
            return false;
        origin_facts_from_json(&vec_last(&trace->origins), input);
        struct origin source = {0};
        if (origin_from_json(&source, input, options))
            vec_push(&trace->saved->sources, source);
    }
    return true;
}

static void sum_up_sources(struct origin *origin, const origin_list *sources) {
    uint64_t runs = 0;
    vec_each (source, sources)
        runs += MAX(origin_samples(source), source->saved.summed_runs);
    origin->saved.summed_runs = (uint32_t)MIN(runs, UINT32_MAX);
    if (sources->len == 1) {
        origin->has_rank = sources->at->has_rank;
        origin->rank = sources->at->rank;
    }
}

/* Without --scope, a report shows the host and the device, or else all that there is. */
static bit_set scopes_shown(const json_t *options) {
    bit_set scopes = 0;
    const json_t *lists = json_object_get(options, SAVED_SCOPE);
    for (size_t i = 0; i < json_array_size(lists); i++)
        scopes_from_list(tree_string(json_array_get(lists, i)), &scopes, &(struct error){0});
    return scopes != 0 ? scopes : BIT(SCOPE_HOST) | BIT(SCOPE_DEVICE);
}

/* What is made from a filtered report is filtered too, and must not pass for whole. */
static void note_filters(struct saved_inputs *inputs, const json_t *options) {
    struct buf *filters = &inputs->trace->scratch;
    filters->len = 0;
    for (size_t i = 0; i < json_array_size(inputs->now->selecting); i++) {
        const char *option = json_string_value(json_array_get(inputs->now->selecting, i));
        const json_t *value = json_object_get(options, option);
        inputs->trace->saved->is_selection |= value != NULL;
        if (!value || saved_option_is_in_force(options, inputs->now, option))
            continue;
        buf_printf(filters, "%s--%s ", filters->len > 0 ? " " : "", option);
        tree_add_text(filters, value);
    }
    vec_each (origin, &inputs->trace->origins)
        origin_note(origin, FACT_SETUP, FILTER_FACT, buf_str(filters));
}

/* With those that follow from them. */
static bit_set keys_held(bit_set grouped_by) {
    bit_set keys = grouped_by | BIT(KEY_FILE);
    if (set_has(keys, KEY_OP))
        keys |= BIT(KEY_BASE);
    if (set_has(keys, KEY_SIGNATURE))
        keys |= SHAPE_KEYS;
    return keys;
}

bool saved_inputs_read(struct saved_inputs *inputs, const json_t *head) {
    struct trace *trace = inputs->trace;
    const json_t *options = json_object_get(head, SAVED_OPTIONS);
    if (!read_origins(inputs, json_object_get(head, SAVED_INPUTS), options))
        return false;
    if (!keeps_runs(inputs))
        sum_up_sources(trace->origins.at, &trace->saved->sources);
    inputs->is_from_1_0 = !json_object_get(head, SAVED_VERSION);
    bit_set changed_keys = inputs->is_from_1_0 ? BIT(KEY_BASE) | BIT(KEY_KIND) : 0;
    vec_each (origin, &trace->origins) {
        origin->saved.report = str_copy(str_of(trace->path));
        origin->saved.keys = keys_held(inputs->keys);
        origin->saved.stale_keys = inputs->keys & changed_keys;
        origin->saved.scopes = scopes_shown(options);
        origin->saved.lacks_time_outside_runs = inputs->is_from_1_0 && origin->warmup > 0;
    }
    vec_each (source, &trace->saved->sources)
        trace->saved->is_selection |= source->warmup > 0;
    note_filters(inputs, options);
    return true;
}

bool saved_inputs_place(struct saved_inputs *inputs, struct str file, struct str run,
                        struct summary *summary) {
    if (!keeps_runs(inputs))
        return true;
    const origin_list *origins = &inputs->trace->origins;
    const char *file_field = key_infos[KEY_FILE].name, *run_field = key_infos[KEY_RUN].name;
    uint32_t number = intern_find(&inputs->paths, file);
    /* A file that is not among the inputs came in by way of a report that had lost its runs. */
    for (uint32_t i = 0; number == 0 && i < origins->len; i++)
        if (origins->at[i].runs == 0)
            number = i + 1;
    if (number == 0)
        return saved_malformed(inputs->trace, file_field);
    const struct origin *origin = &origins->at[number - 1];
    summary->origin = number - 1;
    if (origin->runs == 0 || !run.at)
        return true;
    int64_t ordinal;
    if (!decimal_count(run, &ordinal) || ordinal > origin->runs || ordinal <= origin->warmup)
        return saved_malformed(inputs->trace, run_field);
    summary->run = (uint32_t)ordinal;
    return true;
}

void saved_inputs_free(struct saved_inputs *inputs) {
    intern_free(&inputs->paths);
}
