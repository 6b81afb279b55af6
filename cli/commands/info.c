/* opstat info */
#include <inttypes.h>

#include "cli/present/inputs.h"
#include "cli/work.h"
#include "formats/labels.h"
#include "formats/numbers.h"
#include "inputs/gather.h"
#include "trace/schema.h"

#define INFO_SCHEMA "opstat-info/1"

enum { FACT_WIDTH = 16, MAX_THREADS_LISTED = 12 };

/* One file's facts: as rows for everyone, and with their types for scripts. */
struct overview {
    struct document *document;
    const struct tally *tally;
    const char *path;
    struct table *table;
    json_t *fields;
    struct buf value; /* of the row in hand */
};

static void end_row(struct overview *o, const char *fact) {
    struct document *document = o->document;
    struct label labels[] = {{str_of(o->path)}, {str_of(document_printf(document, "%s", fact))}};
    struct cell value = text_cell(document_keep(document, &o->value));
    vec_push(&o->table->rows, (struct row){document_labels(document, labels, ARRAY_LEN(labels)),
                                           document_cells(document, &value, 1)});
}

static void add_origin(struct overview *o, const struct origin *origin) {
    if (strcmp(origin->path, o->path) != 0) {
        buf_puts(&o->value, origin->path);
        end_row(o, origin->saved.report ? "saved from" : "also holds");
    }
    if (origin->process) {
        buf_puts(&o->value, origin->process);
        end_row(o, "process");
    }
    buf_puts(&o->value, origin->format);
    end_row(o, "format");
    if (origin->runs > 0)
        buf_printf(&o->value, "%" PRIu32, origin->runs);
    else
        buf_puts(&o->value, "none marked");
    end_row(o, "runs");
    vec_each (fact, &origin->facts) {
        buf_puts(&o->value, fact->value);
        end_row(o, fact->name);
    }
    tree_append_to(o->document->head, SAVED_INPUTS, origin_to_json(origin, false));
}

static void add_scopes(struct overview *o) {
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
        const struct scope_tally *all = &o->tally->scopes[scope];
        if (!all->has_spans)
            continue;
        buf_printf(&o->value, "%s: ", scope_names[scope]);
        if (all->calls > 0) {
            add_counted(&o->value, (uint64_t)all->calls, "span");
            buf_puts(&o->value, ", ");
        }
        if (origins_have_plain_weights(&o->tally->origins))
            buf_printf(&o->value, "a weight of %.0f", all->self);
        else
            add_duration(&o->value, all->self);
        end_row(o, "scopes");
        tree_append_to(o->fields, "scopes",
                       json_pack("{ss sI sf}", SAVED_SCOPE, scope_names[scope], SAVED_SPANS,
                                 (json_int_t)all->calls, SAVED_SELF, all->self));
    }
}

static void add_threads(struct overview *o) {
    struct interner seen = {0};
    for (uint32_t group = 1; group <= tally_group_count(o->tally); group++) {
        struct label thread =
            tally_label(o->tally, KEY_THREAD, tally_keys(o->tally, group)[0], NULL);
        uint32_t known = intern_count(&seen);
        bool is_new = intern(&seen, thread.value) > known;
        if (!is_new || known >= MAX_THREADS_LISTED)
            continue;
        add_label(&o->value, &thread);
        end_row(o, "threads");
    }
    if (intern_count(&seen) > MAX_THREADS_LISTED) {
        buf_printf(&o->value, "... %" PRIu32 " in all; --by thread lists them",
                   intern_count(&seen));
        end_row(o, "threads");
    }
    json_object_set_new(o->fields, "threads", json_integer(intern_count(&seen)));
    intern_free(&seen);
}

static void add_keys(struct overview *o) {
    bit_set keys = o->tally->keys_seen;
    if (set_has(keys, KEY_PARENT))
        keys |= PATH_KEYS;
    if (keys == 0)
        buf_puts(&o->value, "none, as there are no spans");
    while (keys != 0) {
        const char *name = key_info(set_take(&keys))->name;
        buf_list(&o->value, str_of(name));
        tree_append_to(o->fields, "keys", json_string(name));
    }
    end_row(o, "keys");
}

static void present_file(struct document *document, struct table *table, const char *path,
                         const struct tally *tally) {
    table->is_list = true;
    vec_push(&table->keys, (struct key_heading){"file", .is_hidden = true});
    vec_push(&table->keys, (struct key_heading){"fact", .is_said_once = true, .width = FACT_WIDTH});
    vec_push(&table->columns, (struct heading){"value", "Value", "what the file holds", AS_TEXT,
                                               .follows_keys = true});
    struct overview o = {document, tally, path, table,
                         json_pack("{so}", "file", tree_text(str_of(path)))};
    vec_each (origin, &tally->origins)
        add_origin(&o, origin);
    add_scopes(&o);
    add_threads(&o);
    add_keys(&o);
    vec_push(&document->sections, (struct section){table, path, TONE_STRONG, .fields = o.fields});
    vec_free(&o.value);
}

static bool run_info(struct work *work) {
    struct settings *s = work->settings;
    /* Any span with a parent has the paths, which are costly to follow. */
    query_select(&s->query, s->query.by.len)->watched = ALL_OF(KEY_FIRST_ARG) & ~PATH_KEYS;
    s->query.request.arg_names = true;
    query_finish(&s->query);
    if (!work_begin(work))
        return false;
    struct document document = {0};
    present_head(&document, INFO_SCHEMA, s, &(origin_list){0});
    const struct input_set *inputs = work->inputs.at;
    struct table *tables = mem_alloc(inputs->recordings.len, sizeof *tables);
    for (size_t i = 0; i < inputs->recordings.len && !failed(work->err); i++) {
        struct recording *recording = &inputs->recordings.at[i];
        struct tally tally = {0};
        if (gather(recording, 1, &s->reading, &s->query, &tally, work->err) &&
            recording->is_accepted)
            present_file(&document, &tables[i], recording_main_file(recording)->path, &tally);
        warnings_merge(&work->warnings, &tally.warnings);
        tally_free(&tally);
    }
    if (document.sections.len > 0)
        work_write(work, &document);
    else
        error_set(work->err, "%s: no file there can be read", s->choices.inputs.at[0]);
    document_free(&document);
    for (size_t i = 0; i < inputs->recordings.len; i++)
        table_free(&tables[i]);
    free(tables);
    return !failed(work->err);
}

const struct command info_command = {
    "info",
    "INPUT...",
    "what does a file hold?",
    .examples = "  opstat info trace.json\n",
    .run = run_info,
    .option_groups = BIT(OPTIONS_FORMAT),
    .without_defaults = BIT(OPTIONS_FORMAT),
    .default_by = "thread",
    .describes_files = true,
};
