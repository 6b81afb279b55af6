#include "cli/work.h"

#include "cli/pager.h"
#include "cli/present/charts.h"
#include "inputs/gather.h"

static void add_entry(void *context, const char *path) {
    struct work *work = context;
    vec_push(&work->inputs, (struct input_set){str_copy(str_of(path))});
    files_add_entry(&vec_last(&work->inputs).files, path);
}

static bool list_as_given(struct work *work) {
    const struct settings *s = work->settings;
    size_t from_stdin = 0;
    vec_each (input, &s->choices.inputs) {
        from_stdin += strcmp(*input, "-") == 0;
        if (from_stdin > 1)
            return error_set(work->err, "standard input can be read only once");
        if (work->inputs.len == 0 || s->choices.command->input_use != INPUTS_ADDED_UP)
            vec_push(&work->inputs, (struct input_set){str_copy(str_of(*input))});
        if (!output_check_distinct(s->output, *input, work->err) ||
            !files_add(&vec_last(&work->inputs).files, *input, work->err))
            return false;
    }
    return true;
}

static bool list_files(struct work *work) {
    const struct choices *choices = &work->settings->choices;
    work->has_entries = choices->command->input_use == INPUTS_AS_SERIES &&
                        choices->inputs.len == 1 &&
                        files_visit_entries(choices->inputs.at[0], add_entry, work);
    if (!work->has_entries && !list_as_given(work))
        return false;
    vec_each (set, &work->inputs) {
        input_set_group(set, !choices->command->describes_files);
        vec_each (file, &set->files)
            work->progress.total += file->repeats.len == 0 ? file->size : 0;
    }
    return true;
}

static bool read_compile_log(struct work *work) {
    struct settings *s = work->settings;
    const char *path = chosen_text(&s->choices, OPT_COMPILE_LOG, NULL);
    if (!path)
        return true;
    s->reading.compile_notes = &work->compile_notes;
    return output_check_distinct(s->output, path, work->err) &&
           notes_read(&work->compile_notes, path, &work->warnings, work->err);
}

bool work_begin(struct work *work) {
    struct settings *s = work->settings;
    if (!list_files(work) || !read_compile_log(work))
        return false;
    if (!output_check_distinct(s->output, chosen_text(&s->choices, OPT_CONFIG, NULL), work->err))
        return false;
    s->reading.tuning.progress = &work->progress.done;
    if (!s->quiet)
        progress_start(&work->progress);
    return true;
}

bool work_gather(struct work *work, size_t set, struct tally *tally) {
    const struct input_set *inputs = &work->inputs.at[set];
    query_finish(&work->settings->query);
    warnings_merge(&tally->warnings, &work->warnings);
    warnings_free(&work->warnings);
    if (!gather(inputs->recordings.at, inputs->recordings.len, &work->settings->reading,
                &work->settings->query, tally, work->err))
        return false;
    if (tally->origins.len > 0 || work->has_entries)
        return true;
    return error_set(work->err, "%s: no file there can be read: %s", inputs->path,
                     tally->warnings.of[WARN_SKIPPED_FILE].examples[0]);
}

/* An export opens its output before it reads. */
static bool file_is_in_use(const struct input_file *file) {
    return file_counts(file) || file->state == FILE_UNTRIED;
}

bool work_open_output(struct work *work) {
    const char *path = work->settings->output;
    if (work->is_output_open || failed(work->err))
        return !failed(work->err);
    vec_each (set, &work->inputs)
        vec_each (file, &set->files)
            if (file->found && file_is_in_use(file) &&
                !output_check_distinct(path, file->path, work->err))
                return false;
    work->is_output_open = output_open(&work->output, path, work->err);
    return work->is_output_open;
}

static void write_early(void *context, struct str bytes) {
    struct work *work = context;
    progress_stop(&work->progress);
    if (work_open_output(work))
        output_write(&work->output, bytes);
}

bool work_finish_output(struct work *work) {
    const struct settings *s = work->settings;
    bool is_whole_text = s->format->write == write_text && !work->is_output_open;
    if (is_whole_text && s->style.is_terminal && pager_show(buf_str(&work->out)))
        return true;
    write_early(work, buf_str(&work->out));
    if (failed(work->err))
        return false;
    work->is_output_open = false;
    return output_finish(&work->output, work->err);
}

void work_write(struct work *work, struct document *document) {
    const struct settings *s = work->settings;
    document->warnings = &work->warnings;
    document->early_output = (struct byte_sink){write_early, work};
    if (s->format->shows_charts)
        present_page(document, s);
    if (s->format->for_people)
        document_adapt_columns(document);
    s->format->write(&work->out, document, &s->style);
    /* A build's log should say why it failed, wherever the result went. */
    bool is_in_view = !s->output && s->format->write == write_text;
    if (work->gate_failed && !is_in_view)
        write_outcome(&work->messages, document, &(struct style){0});
}

void work_free(struct work *work) {
    if (work->is_output_open)
        output_abandon(&work->output);
    notes_free(&work->compile_notes);
    vec_each (set, &work->inputs)
        input_set_free(set);
    vec_free(&work->inputs);
    vec_free(&work->out);
    vec_free(&work->messages);
    warnings_free(&work->warnings);
}
