#include "cli/options/arguments.h"
#include "formats/format.h"

#include <getopt.h>

enum { FIRST_LONG_CODE = 256, NOT_AN_OPTION = 1 };

struct getopt_tables {
    struct buf letters;
    struct option names[OPT_COUNT + 1];
};

static void fill_tables(struct getopt_tables *t) {
    buf_puts(&t->letters, "-:"); /* inputs come in their turn, and the messages are ours */
    for (enum option_id id = 0; id < OPT_COUNT; id++) {
        const struct cli_option *option = &cli_options[id];
        int has_value = option->type ? required_argument : no_argument;
        if (option->may_lack_value)
            has_value = optional_argument;
        int code = option->letter ? option->letter : FIRST_LONG_CODE + (int)id;
        t->names[id] = (struct option){option->name, has_value, NULL, code};
        if (option->letter)
            buf_printf(&t->letters, "%c%s", option->letter, option->type ? ":" : "");
    }
}

static bool find_long(const struct command *command, struct str name, enum option_id *out,
                      struct error *err) {
    size_t index;
    bool exists = names_find(NAMES_OF_ROWS(cli_options, OPT_COUNT), name, &index);
    if (exists && command_takes(command, (enum option_id)index)) {
        *out = (enum option_id)index;
        return true;
    }
    if (exists)
        return error_set(err, "%s has no option '--%.*s'; `opstat help %s` lists those that it has",
                         command->name, STR_BRIEF(name), command->name);
    if (command_takes(command, OPT_FORMAT) && names_find(FORMAT_NAMES, name, &index))
        return error_set(err, "unknown option '--%.*s'; did you mean '--format %s'?",
                         STR_BRIEF(name), formats[index].name);
    const char *taken[OPT_COUNT];
    size_t count = 0;
    for (enum option_id id = 0; id < OPT_COUNT; id++)
        if (command_takes(command, id))
            taken[count++] = cli_options[id].name;
    const char *nearest = names_nearest(NAMES_IN_ARRAY(taken, count), name);
    if (nearest)
        return error_set(err, "unknown option '--%.*s'; did you mean '--%s'?", STR_BRIEF(name),
                         nearest);
    return error_set(err, "unknown option '--%.*s'; `opstat help %s` lists them", STR_BRIEF(name),
                     command->name);
}

static bool find_short(const struct command *command, int letter, enum option_id *out,
                       struct error *err) {
    for (enum option_id id = 0; id < OPT_COUNT; id++)
        if (cli_options[id].letter == letter)
            return find_long(command, str_of(cli_options[id].name), out, err);
    return error_set(err, "unknown option '-%c'; `opstat help %s` lists them", letter,
                     command->name);
}

/* A long option goes by the word as it was typed, since getopt_long() takes any abbreviation. */
static bool take_option(struct choices *choices, struct str word, int code, struct error *err) {
    bool is_refused = code == '?' || code == ':';
    enum option_id id = 0;
    if (str_strip_prefix(&word, "--"))
        find_long(choices->command, str_split(&word, '='), &id, err);
    else
        find_short(choices->command, is_refused ? optopt : code, &id, err);
    if (failed(err))
        return false;
    const struct cli_option *option = &cli_options[id];
    if (!is_refused)
        return choices_add(choices, id, option->type ? optarg : NULL, err);
    return option->type ? error_set(err, "--%s needs a value: %s", option->name, option->synopsis)
                        : error_set(err, "--%s takes no value", option->name);
}

bool arguments_read(struct choices *choices, int argc, char **argv, struct error *err) {
    struct getopt_tables tables = {0};
    fill_tables(&tables);
    const char *letters = buf_cstr(&tables.letters);
    optind = 1;
    while (!failed(err)) {
        int word = optind, code = getopt_long(argc, argv, letters, tables.names, NULL);
        if (code == -1)
            break;
        if (code == NOT_AN_OPTION)
            vec_push(&choices->inputs, optarg);
        else
            take_option(choices, str_of(argv[word]), code, err);
    }
    for (; optind < argc; optind++) /* after "--" */
        vec_push(&choices->inputs, argv[optind]);
    vec_free(&tables.letters);
    return !failed(err);
}
