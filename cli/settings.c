#include "cli/settings.h"

#include <sched.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/config.h"

static unsigned available_cores(void) {
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (unsigned)CPU_COUNT(&allowed);
#endif
    return (unsigned)MAX(sysconf(_SC_NPROCESSORS_ONLN), 1);
}

struct read_tuning usual_tuning(void) {
    return (struct read_tuning){.threads = available_cores()};
}

static bool choose_sort(struct settings *s, struct error *err) {
    const struct column *columns = s->view.is_diff ? diff_columns : report_columns;
    struct str name = str_of(s->sort ? s->sort : s->view.is_diff ? "change" : "self");
    enum key key;
    if (!request_find_key(&s->query.request, name, &key))
        return (s->view.sort = column_require(columns, name, err)) || error_locate(err, "--sort");
    for (s->view.sort_key = 0; s->view.sort_key < s->query.by.len; s->view.sort_key++)
        if (s->query.by.at[s->view.sort_key] == key)
            return true;
    return error_set(err, "--sort: to sort by the key '%s', add it to --by", s->sort);
}

static void choose_style(struct settings *s) {
    bool on_terminal = !s->output && isatty(STDOUT_FILENO);
    const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");
    s->style.colour = s->colour == WHEN_ALWAYS ||
                      (s->colour == WHEN_AUTO && on_terminal && !(no_colour && *no_colour) &&
                       !str_is(str_of(terminal), "dumb"));
    struct winsize size;
    if (on_terminal && ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0)
        s->style.width = size.ws_col;
    s->style.options = s->recorded;
}

/* Fills in what follows from the options together. */
static bool complete(struct settings *s, struct error *err) {
    struct query *query = &s->query;
    struct view *view = &s->view;
    if (query->by.len == 0)
        vec_push(&query->by, s->command == COMMAND_INFO ? KEY_THREAD : KEY_OP);
    if (!choose_sort(s, err))
        return false;
    if (!s->format && s->command <= COMMAND_DIFF)
        s->format = format_for_path(s->output);
    if (!s->format)
        s->format = formats;
    if (view->is_diff && s->format->has_no_diff)
        return error_set(err, "a diff cannot be written as %s", s->format->name);
    view->nested = s->format->nested;
    view->for_people = s->format->for_people;
    if (!s->top_given && s->command != COMMAND_CHECK)
        view->top = s->format->top;

    query->only_in_runs = view->is_diff || view->per_run;
    query->keep = s->format->keep | (query->only_in_runs ? KEEP_SAMPLES : 0) |
                  (view->sort ? view->sort->keep : 0);
    vec_each (column, &view->columns)
        query->keep |= (*column)->keep;
    query->request.options = s->recorded;
    choose_style(s);
    return true;
}

bool settings_parse(struct settings *s, enum command command, int argc, char **argv,
                    struct error *err) {
    *s = (struct settings){
        .command = command,
        .query.request.tuning = usual_tuning(),
        .view = {.is_diff = command == COMMAND_DIFF,
                 .rules = {.metric = MEASURE_SELF, .alpha = 0.01, .threshold = 5},
                 .default_columns = true},
        .recorded = json_object(),
        .gate_min_percent = 1,
    };
    option_set given = 0;
    if (!options_parse(s, argc, argv, &given, err))
        return false;
    if (s->wants_help || s->wants_version)
        return true;
    return (!s->config || config_load(s, given, err)) && complete(s, err);
}

void settings_free(struct settings *s) {
    vec_free(&s->inputs);
    query_free(&s->query);
    vec_free(&s->view.columns);
    json_decref(s->recorded);
    patterns_free(&s->patterns);
    vec_each (budget, &s->budgets)
        regex_free(budget->op);
    vec_free(&s->budgets);
    notes_free(&s->compile_notes);
    intern_free(&s->texts);
}
