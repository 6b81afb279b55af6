#include "parser/saved_inputs.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/regex.h"
#include "trace/keys.h"
#include "trace/parts.h"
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

/* The files of one recording have one run together. */
static void join_parts(origin_list *origins) {
    struct interner prefixes = {0};
    id_list firsts = {0}; /* by prefix */
    for (uint32_t i = 0; i < origins->len; i++) {
        uint32_t known = intern_count(&prefixes);
        bool is_marked = origins->at[i].runs > 0;
        uint32_t prefix =
            intern(&prefixes, is_marked ? STR_NULL : recording_prefix(str_of(origins->at[i].path)));
        if (prefix > known)
            vec_push(&firsts, i);
        else if (prefix != 0 && firsts.at)
            origins->at[i].part_of = i - firsts.at[prefix - 1];
    }
    vec_free(&firsts);
    intern_free(&prefixes);
}

/* A filter on `run` that a report was saved under. */
struct run_filter {
    struct regex *pattern;
    struct error *err;
};

static bool fails_filter(void *context, uint32_t run) {
    const struct run_filter *filter = context;
    char number[16];
    snprintf(number, sizeof number, "%" PRIu32, run);
    return !regex_find(filter->pattern, str_of(number), NULL, filter->err);
}

static void drop_filtered_runs(origin_list *origins, const json_t *options, struct error *err) {
    size_t index;
    const json_t *condition;
    json_array_foreach (json_object_get(options, SAVED_WHERE), index, condition) {
        struct str text = tree_string(condition);
        struct run_filter filter = {
            str_strip_prefix(&text, "run=") ? regex_compile(text.at, err) : NULL, err};
        for (size_t i = 0; filter.pattern && i < origins->len; i++)
            origin_drop_runs(&origins->at[i], fails_filter, &filter);
        regex_free(filter.pattern);
    }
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

/* Whether it was saved under an option that leaves out some of the host's time. */
static bool lacks_host_time(const struct saved_inputs *inputs, const json_t *options) {
    size_t index;
    const json_t *option;
    json_array_foreach (inputs->now->selecting, index, option)
        if (json_object_get(options, json_string_value(option)) &&
            !str_is(tree_string(option), SAVED_SCOPE))
            return true;
    return !set_has(scopes_shown(options), SCOPE_HOST);
}

static bit_set keys_changed_since(const struct saved_inputs *inputs) {
    bit_set keys = inputs->is_from_1_0 ? BIT(KEY_BASE) : 0;
    return inputs->is_before_1_2 ? keys | BIT(KEY_KIND) | BIT(KEY_PHASE) : keys;
}

bool saved_inputs_read(struct saved_inputs *inputs, const json_t *head) {
    struct trace *trace = inputs->trace;
    const json_t *options = json_object_get(head, SAVED_OPTIONS);
    if (!read_origins(inputs, json_object_get(head, SAVED_INPUTS), options))
        return false;
    struct str version = tree_string(json_object_get(head, SAVED_VERSION));
    inputs->is_from_1_0 = !version.at;
    inputs->is_before_1_2 = inputs->is_from_1_0 || str_starts(version, "1.1.");
    join_parts(&trace->origins);
    join_parts(&trace->saved->sources);
    if (inputs->is_before_1_2) {
        drop_filtered_runs(&trace->origins, options, trace->err);
        drop_filtered_runs(&trace->saved->sources, options, trace->err);
    }
    if (!keeps_runs(inputs))
        sum_up_sources(trace->origins.at, &trace->saved->sources);
    struct str label = tree_string(json_object_get(head, SAVED_LABEL));
    vec_each (origin, &trace->origins) {
        origin->saved.report = str_copy(str_of(trace->path));
        origin->saved.label = label.len > 0 ? str_copy(label) : NULL;
        origin->saved.keys = keys_implied(inputs->keys) | BIT(KEY_FILE);
        origin->saved.stale_keys = inputs->keys & keys_changed_since(inputs);
        origin->saved.is_filtered = lacks_host_time(inputs, options);
        origin->saved.may_mix_processes = inputs->is_before_1_2 && origin->runs > 1;
        origin->saved.may_count_false_runs = origin->saved.may_mix_processes;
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

/* Which of an origin's last two runs have a row of an `aten::` op. */
struct last_runs {
    bool has_ops_before, has_ops_last;
};

static struct last_runs *look_at_last_runs(const struct trace *trace) {
    struct last_runs *all = mem_alloc(trace->origins.len, sizeof *all);
    vec_each (row, &trace->summaries) {
        uint32_t last = trace->origins.at[row->origin].runs;
        if (row->run == 0 ||
            !str_starts(trace_text(trace, trace->sites.at[row->site].op), "aten::"))
            continue;
        all[row->origin].has_ops_before |= row->run == last - 1;
        all[row->origin].has_ops_last |= row->run == last;
    }
    return all;
}

static void drop_last_run(struct origin *origin) {
    origin->runs--;
    origin->false_runs++;
    origin->run_lengths.len = MIN(origin->run_lengths.len, origin->runs);
    if (origin->untimed_runs.len > 0 && vec_last(&origin->untimed_runs) > origin->runs)
        origin->untimed_runs.len--;
}

/* Before 1.2, the step that PyTorch begins as its profiler stops counted as a run. */
void saved_inputs_mend_runs(const struct saved_inputs *inputs, const json_t *options) {
    struct trace *trace = inputs->trace;
    if (!inputs->is_before_1_2 || json_object_get(options, SAVED_RUN_MARKER))
        return;
    struct last_runs *all = look_at_last_runs(trace);
    for (size_t i = 0; i < trace->origins.len; i++) {
        struct origin *origin = &trace->origins.at[i];
        if (!all[i].has_ops_before || origin->saved.is_filtered)
            continue;
        origin->saved.may_count_false_runs = false;
        if (!all[i].has_ops_last)
            drop_last_run(origin);
    }
    vec_each (row, &trace->summaries)
        if (row->run > trace->origins.at[row->origin].runs) {
            row->run = 0;
            site_set_key(trace, &trace->sites.at[row->site], KEY_RUN, 0);
        }
    free(all);
}

void saved_inputs_free(struct saved_inputs *inputs) {
    intern_free(&inputs->paths);
}
