#include "trace/schema.h"

#define INPUT_PATH "path"
#define INPUT_FORMAT "format"
#define INPUT_RUNS "runs"
#define INPUT_WARMUP "warmup"
#define INPUT_SETUP "setup"
#define INPUT_RANK "rank"
#define INPUT_RUN_LENGTHS "run_ns"
#define INPUT_WINDOW_LENGTHS "window_ns"
#define INPUT_FALSE_RUNS "false_runs"
#define INPUT_PROCESS "process"
#define INPUT_COMPILED "compiled"
#define INPUT_UNTIMED_RUNS "untimed_runs"
#define INPUT_SUMMED_RUNS "summed_runs"

#define WARNING_KIND "kind"
#define WARNING_COUNT "count"
#define WARNING_EXAMPLES "examples"

enum { MAX_RUNS = 1 << 28 };

json_t *origin_to_json(const struct origin *origin, bool with_run_lengths) {
    json_t *input = json_object();
    json_object_set_new(input, INPUT_PATH, tree_text(str_of(origin->path)));
    json_object_set_new(input, INPUT_FORMAT, tree_text(str_of(origin->format)));
    json_object_set_new(input, INPUT_RUNS, json_integer(origin->runs));
    if (origin->warmup > 0)
        json_object_set_new(input, INPUT_WARMUP, json_integer(origin->warmup));
    if (origin->has_rank)
        json_object_set_new(input, INPUT_RANK, json_integer(origin->rank));
    if (origin->process)
        json_object_set_new(input, INPUT_PROCESS, tree_text(str_of(origin->process)));
    if (origin->compiled)
        json_object_set_new(input, INPUT_COMPILED, tree_text(str_of(origin->compiled)));
    if (origin->false_runs > 0)
        json_object_set_new(input, INPUT_FALSE_RUNS, json_integer(origin->false_runs));
    if (origin->saved.summed_runs > 1)
        json_object_set_new(input, INPUT_SUMMED_RUNS, json_integer(origin->saved.summed_runs));
    vec_each (run, &origin->untimed_runs)
        tree_append_to(input, INPUT_UNTIMED_RUNS, json_integer(*run));
    for (size_t i = 0; with_run_lengths && i < origin->run_lengths.len; i++)
        tree_append_to(input, INPUT_RUN_LENGTHS, json_integer(origin->run_lengths.at[i]));
    for (size_t i = 0; with_run_lengths && i < origin->window_lengths.len; i++)
        tree_append_to(input, INPUT_WINDOW_LENGTHS, json_integer(origin->window_lengths.at[i]));
    json_t *setup = json_object();
    vec_each (fact, &origin->facts)
        if (fact->kind == FACT_SETUP)
            json_object_set_new(setup, fact->name, tree_text(str_of(fact->value)));
    if (json_object_size(setup) > 0)
        json_object_set(input, INPUT_SETUP, setup);
    json_decref(setup);
    return input;
}

static time_list time_of_each_run(const json_t *list, uint32_t runs) {
    time_list times = {0};
    for (size_t i = 0; json_array_size(list) == runs && i < runs; i++)
        vec_push(&times, MAX(json_integer_value(json_array_get(list, i)), 0));
    return times;
}

static char *text_field(const json_t *input, const char *field) {
    struct str text = tree_string(json_object_get(input, field));
    return text.at ? str_copy(text) : NULL;
}

/* What later releases added is taken only where it makes sense. */
static void take_runs(struct origin *origin, const json_t *input) {
    origin->run_lengths = time_of_each_run(json_object_get(input, INPUT_RUN_LENGTHS), origin->runs);
    origin->window_lengths =
        time_of_each_run(json_object_get(input, INPUT_WINDOW_LENGTHS), origin->runs);
    const json_t *item = json_object_get(input, INPUT_FALSE_RUNS);
    origin->false_runs = tree_is_count(item, MAX_RUNS) ? (uint32_t)json_integer_value(item) : 0;
    size_t index;
    json_array_foreach (json_object_get(input, INPUT_UNTIMED_RUNS), index, item) {
        uint32_t previous = origin->untimed_runs.len > 0 ? vec_last(&origin->untimed_runs) : 0;
        if (tree_is_count(item, origin->runs) && json_integer_value(item) > previous)
            vec_push(&origin->untimed_runs, (uint32_t)json_integer_value(item));
    }
    const json_t *summed = json_object_get(input, INPUT_SUMMED_RUNS);
    if (tree_is_count(summed, MAX_RUNS))
        origin->saved.summed_runs = (uint32_t)json_integer_value(summed);
}

bool origin_from_json(struct origin *origin, const json_t *input, const json_t *options) {
    struct str path = tree_string(json_object_get(input, INPUT_PATH));
    const json_t *runs = json_object_get(input, INPUT_RUNS);
    const json_t *warmup = json_object_get(input, INPUT_WARMUP);
    if (!warmup)
        warmup = json_object_get(options, SAVED_WARMUP);
    if (!path.at || !tree_is_count(runs, MAX_RUNS))
        return false;
    if (warmup && !tree_is_count(warmup, MAX(json_integer_value(runs) - 1, 0)))
        return false;
    origin->path = str_copy(path);
    origin->format = str_copy(tree_string(json_object_get(input, INPUT_FORMAT)));
    origin->runs = (uint32_t)json_integer_value(runs);
    origin->warmup = (uint32_t)json_integer_value(warmup);
    origin->has_rank = json_is_integer(json_object_get(input, INPUT_RANK));
    origin->rank = json_integer_value(json_object_get(input, INPUT_RANK));
    origin->process = text_field(input, INPUT_PROCESS);
    origin->compiled = text_field(input, INPUT_COMPILED);
    take_runs(origin, input);
    return true;
}

void origin_facts_from_json(struct origin *origin, const json_t *input) {
    const char *name;
    json_t *value;
    json_object_foreach (json_object_get(input, INPUT_SETUP), name, value)
        origin_note(origin, FACT_SETUP, name, tree_string(value));
}

json_t *warnings_to_json(const struct warnings *warnings) {
    json_t *list = json_array();
    for (enum warning_kind kind = 0; kind < WARN_COUNT; kind++) {
        const struct warning *warning = &warnings->of[kind];
        if (warning->count == 0)
            continue;
        json_t *examples = json_array();
        for (size_t i = 0; i < warning->example_count; i++)
            json_array_append_new(examples, tree_text(str_of(warning->examples[i])));
        json_array_append_new(list, json_pack("{ss sI so}", WARNING_KIND, warning_infos[kind].name,
                                              WARNING_COUNT, (json_int_t)warning->count,
                                              WARNING_EXAMPLES, examples));
    }
    return list;
}

static void warning_from_json(struct warnings *warnings, const json_t *saved) {
    size_t kind;
    if (!names_find(WARNING_NAMES, tree_string(json_object_get(saved, WARNING_KIND)), &kind))
        return;
    const json_t *count = json_object_get(saved, WARNING_COUNT);
    if (!warning_infos[kind].is_about_input || !tree_is_count(count, INT64_MAX))
        return;
    warning_count(&warnings->of[kind], json_integer_value(count));
    size_t index;
    json_t *example;
    json_array_foreach (json_object_get(saved, WARNING_EXAMPLES), index, example)
        if (json_is_string(example))
            warning_example(&warnings->of[kind], json_string_value(example));
}

void warnings_from_json(struct warnings *warnings, const json_t *list) {
    for (size_t i = 0; i < json_array_size(list); i++)
        warning_from_json(warnings, json_array_get(list, i));
}
