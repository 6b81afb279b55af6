#include "cli/options/settings.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/options/arguments.h"
#include "cli/options/selection.h"
#include "cli/saving/compressor.h"
#include "inputs/threads.h"
#include "stats/report/columns.h"

struct read_tuning usual_tuning(void) {
    return (struct read_tuning){.threads = usual_threads()};
}

/* Text under such a name would only make another program fail. */
static bool check_extension(const struct command *command, struct str path, struct error *err) {
    static const char *const foreign[] = {"xlsx", "xls", "parquet", "svg",
                                          "png",  "pdf", "sqlite",  NULL};
    struct str extension = str_split_last(&path, '.');
    if (!path.at || !str_among(extension, foreign))
        return true;
    struct buf known = {0};
    for (const struct format *format = formats; format->name; format++)
        if (command->has_stacks || !format->needs_stacks)
            buf_list(&known, str_of(format->extensions[0]));
    error_set(err, "-o: a result cannot be written as .%.*s; the extensions are %s",
              STR_BRIEF(extension),
              command->own_extensions ? command->own_extensions : buf_cstr(&known));
    vec_free(&known);
    return false;
}

static bool resolve_format(struct settings *s, struct error *err) {
    const struct choice *named = chosen(&s->choices, OPT_FORMAT);
    struct str path = str_of(s->output);
    compression_take_extension(&path);
    const struct format *of_extension = format_for_path(path);
    if (of_extension && (!named || named->is_default)) {
        if (!choices_add(&s->choices, OPT_FORMAT, of_extension->name, err))
            return false;
        named = chosen(&s->choices, OPT_FORMAT);
    }
    s->format = &formats[named ? named->value.index : 0];
    s->is_database = !named && s->choices.command->writes_databases && str_ends(path, ".sqlite");
    return named || s->is_database || check_extension(s->choices.command, path, err);
}

static bool wants_colour(const struct choices *choices, bool on_terminal) {
    struct str when = str_of(chosen_text(choices, OPT_COLOR, "auto"));
    if (!str_is(when, "auto"))
        return str_is(when, "always");
    return on_terminal && str_of(getenv("NO_COLOR")).len == 0 &&
           !str_is(str_of(getenv("TERM")), "dumb");
}

static size_t usual_width(void) {
    int64_t columns;
    if (decimal_count(str_of(getenv("COLUMNS")), &columns) && columns > 0)
        return (size_t)columns;
    struct winsize size;
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

static struct style resolve_style(const struct choices *choices, const char *output) {
    bool on_terminal = !output && isatty(STDOUT_FILENO);
    const struct choice *unit = chosen(choices, OPT_UNIT);
    struct style style = {unit != NULL, unit ? unit->value.unit : SCALE_NS,
                          wants_colour(choices, on_terminal), on_terminal};
    if (chosen(choices, OPT_WIDTH))
        style.width = chosen_count(choices, OPT_WIDTH, 0);
    else if (!output)
        style.width = usual_width();
    return style;
}

static bool resolve_output(struct settings *s, struct error *err) {
    const struct choices *choices = &s->choices;
    const char *output = chosen_text(choices, OPT_OUTPUT, "-");
    s->output = strcmp(output, "-") == 0 ? NULL : output;
    s->style = resolve_style(choices, s->output);
    s->quiet = chosen(choices, OPT_QUIET);
    vec_each (choice, &choices->given)
        if (choice->option == OPT_STRICT)
            s->strict |= choice->text ? choice->value.set : ALL_OF(WARN_COUNT);
    return resolve_format(s, err);
}

static void resolve_columns(struct view *view, const struct choices *choices, struct error *err) {
    view->has_default_columns = true;
    vec_each (choice, &choices->given) {
        if (choice->option != OPT_COLUMNS)
            continue;
        if (choice->text[0] != '+') {
            view->has_default_columns = false;
            view->columns.len = 0;
        }
        for (struct str rest = str_of(choice->text); rest.at;)
            vec_push(&view->columns, take_column(&rest, view->column_set, err));
    }
}

static bool find_grouping_key(const struct query *query, const char *name, size_t *position) {
    for (*position = 0; *position < query->by.len; (*position)++)
        if (strcmp(request_key_name(&query->request, query->by.at[*position]), name) == 0)
            return true;
    return false;
}

/* Whether a default was written for another command, or for other keys than are in force. */
static bool is_meant_for_others(const struct choices *choices, const struct choice *sort) {
    if (!sort->is_default)
        return false;
    for (const struct command *const *other = choices->all_commands; *other; other++)
        if ((*other)->columns && column_find((*other)->columns, str_of(sort->text)))
            return true;
    const struct choice *by = chosen(choices, OPT_BY);
    return by && !by->is_default;
}

/* A word that is both a key and a column, as "base" is in a diff, is the key if rows have it. */
static bool resolve_sort(struct settings *s, struct error *err) {
    struct view *view = &s->view;
    const struct choice *sort = chosen(&s->choices, OPT_SORT);
    if (sort) {
        if (find_grouping_key(&s->query, sort->text, &view->sort_key))
            return true;
        view->sort = column_find(view->column_set, str_of(sort->text));
        if (!view->sort && !is_meant_for_others(&s->choices, sort))
            return error_set(err, "--sort: to sort by the key '%s', add it to --by", sort->text);
    }
    const char *usual = s->choices.command->default_sort;
    if (!view->sort)
        view->sort =
            column_find(view->column_set, str_of(usual ? usual : view->column_set->default_sort));
    return true;
}

static bool resolve_view(struct settings *s, struct error *err) {
    const struct choices *choices = &s->choices;
    s->view = (struct view){
        .column_set = choices->command->columns,
        .for_people = s->format->for_people,
        .nesting = s->format->nests_rows ? ROWS_BY_KEY : ROWS_FLAT,
        .has_fixed_columns = s->format->has_fixed_columns,
        .reverse = chosen(choices, OPT_REVERSE),
        .min_percent = chosen_real(choices, OPT_MIN_PERCENT, 0),
        .top = chosen_count(choices, OPT_TOP, s->format->top),
    };
    if (!s->view.column_set)
        return true;
    resolve_columns(&s->view, choices, err);
    return resolve_sort(s, err);
}

static void resolve_per_run(struct settings *s) {
    size_t index;
    struct str name = str_of(chosen_text(&s->choices, OPT_PER_RUN, ""));
    if (names_find(NAMES_OF_ROWS(run_combiners, UP_TO_NULL), name, &index))
        s->per_run = &run_combiners[index];
}

static bool resolve_reading(struct settings *s, struct error *err) {
    s->recorded = choices_record(&s->choices);
    s->selecting = selecting_options();
    const struct choice *sample_time = chosen(&s->choices, OPT_SAMPLE_TIME);
    s->reading = (struct read_options){
        .sample_time = sample_time ? sample_time->value.time : 0,
        .format = chosen_text(&s->choices, OPT_INPUT_FORMAT, NULL),
        .recorded = s->recorded,
        .selecting = s->selecting,
        .tuning = {.threads = chosen_count(&s->choices, OPT_JOBS, usual_tuning().threads)},
    };
    return config_apply(&s->config, &s->query, &s->reading, s->recorded, err);
}

bool settings_parse(struct settings *s, int argc, char **argv, struct error *err) {
    struct choices *choices = &s->choices;
    if (!arguments_read(choices, argc, argv, err))
        return false;
    if (chosen(choices, OPT_HELP) || chosen(choices, OPT_VERSION))
        return true;
    const char *config = chosen_text(choices, OPT_CONFIG, NULL);
    if (config && !config_load(&s->config, config, choices, err))
        return false;
    if (!resolve_reading(s, err))
        return false;
    if (!resolve_selection(&s->query, choices, err))
        return false;
    resolve_per_run(s);
    s->metric = column_find(&report_columns, str_of(chosen_text(choices, OPT_METRIC, "self")));
    return resolve_output(s, err) && resolve_view(s, err);
}

void settings_free(struct settings *s) {
    choices_free(&s->choices);
    config_free(&s->config);
    query_free(&s->query);
    vec_free(&s->view.columns);
    json_decref(s->recorded);
    json_decref(s->selecting);
}
