/* Picks the command, runs it, writes out what it made, and decides the exit status. */
#include "cli/opstat.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

#include "cli/commands/registry.h"
#include "cli/help.h"
#include "cli/output.h"
#include "cli/pager.h"
#include "cli/work.h"
#include "formats/terminal.h"
#include "parser/logs/starter.h"
#include "parser/read.h"

enum status { STATUS_DONE, STATUS_GATE_FAILED, STATUS_ERROR };

static int status_without_memory = STATUS_ERROR;

/* Only a result of megabytes goes out before it is whole, and -o is not replaced until it is. */
static void exit_without_memory(void) {
    destination_remove_temporary();
    output_message(str_of("opstat: out of memory\n"));
    _exit(status_without_memory);
}

static bool deliver(struct work *work) {
    const struct settings *s = work->settings;
    struct buf messages = {0};
    if (!s->quiet)
        write_warnings(&messages, &work->warnings);
    buf_add(&messages, buf_str(&work->messages));
    for (enum warning_kind kind = 0; kind < WARN_COUNT; kind++)
        if (set_has(s->strict, kind) && work->warnings.of[kind].count > 0) {
            buf_printf(&messages, "opstat: --strict: failed on %s\n", warning_infos[kind].name);
            work->gate_failed = true;
        }
    bool ok = work_finish_output(work);
    if (ok)
        output_message(buf_str(&messages));
    vec_free(&messages);
    return ok;
}

/* As in `opstat dif a b`, where the report would take the word for its first input. */
static bool is_unknown_command(const struct choices *choices) {
    const char *word = choices->inputs.at[0];
    bool is_plain_word = word[strspn(word, "abcdefghijklmnopqrstuvwxyz")] == '\0';
    return choices->command == commands[0] && is_plain_word && access(word, F_OK) != 0;
}

static bool refuse_command(const char *word, struct error *err) {
    const char *why = strerror(errno), *nearest = command_nearest(str_of(word));
    if (nearest)
        return error_set(err, "%s: cannot open: %s; did you mean the command '%s'?", word, why,
                         nearest);
    return error_set(err, "%s: cannot open: %s; nor is it a command, see opstat --help", word, why);
}

static bool perform(struct work *work) {
    const struct choices *choices = &work->settings->choices;
    if (chosen(choices, OPT_HELP)) {
        write_help(&work->out, choices->command);
        return pager_show(buf_str(&work->out)) || output_print(buf_str(&work->out), work->err);
    }
    if (chosen(choices, OPT_VERSION))
        return output_print(str_of("opstat " OPSTAT_VERSION "\n"), work->err);
    if (choices->inputs.len == 0)
        return error_set(work->err,
                         "no input; give a file, a directory or -, or see opstat --help");
    if (is_unknown_command(choices))
        return refuse_command(choices->inputs.at[0], work->err);
    bool ok = choices->command->run(work);
    progress_stop(&work->progress);
    return ok && deliver(work);
}

/* After a file that the user named has been refused as unknown. */
static void offer_starter(const struct work *work) {
    const struct input_file *unknown = NULL;
    vec_each (set, &work->inputs)
        vec_each (file, &set->files)
            if (!unknown && !file->found && file->is_regular && file->problem == ERROR_UNRECOGNISED)
                unknown = file;
    struct buf text = {0};
    buf_puts(&text, "# These patterns read its first lines. Save them as log.yaml, and add "
                    "--config log.yaml\n");
    if (unknown && starter_suggest(&text, unknown->path))
        output_message(buf_str(&text));
    vec_free(&text);
}

static int run_command(const struct command *command, int argc, char **argv) {
    if (command->main) {
        status_without_memory = EXIT_FAILURE;
        return command->main(argc, argv);
    }
    struct error err = {0};
    struct settings settings = {.choices = {command, commands}};
    struct work work = {&settings, &err};
    if (!settings_parse(&settings, argc, argv, &err) || !perform(&work)) {
        output_error(&err);
        offer_starter(&work);
    }
    work_free(&work);
    settings_free(&settings);
    if (failed(&err))
        return STATUS_ERROR;
    return work.gate_failed ? STATUS_GATE_FAILED : STATUS_DONE;
}

/* A link that is named after a command with a command line of its own stands for that. */
static const struct command *command_of_link(struct str path) {
    struct str name = str_split_last(&path, '/');
    str_strip_suffix(&name, ".py");
    const struct command *command = command_named(name);
    return command && command->main ? command : NULL;
}

static bool holds_an_input(const char *path) {
    file_list files = {0};
    bool is_read = false;
    files_add(&files, path, &(struct error){0});
    for (size_t i = 0; i < files.len && !is_read; i++) {
        struct trace trace;
        struct error err = {0};
        struct request request = {0};
        trace_init(&trace, files.at[i].path, &request, &err);
        is_read = files.at[i].is_regular &&
                  trace_read(&trace, &(struct read_options){.tuning = usual_tuning()});
        trace_free(&trace);
    }
    files_free(&files);
    return is_read;
}

/* `opstat gpu` once reported on a folder called gpu, and scripts may rely on that. */
static bool is_meant_as_input(int argc, char **argv) {
    const char *word = argv[1];
    bool has_own_format = false; /* which only its options can tell */
    for (int i = 2; i < argc; i++) {
        struct str rest = str_of(argv[i]);
        has_own_format |= str_starts(rest, "--config") || str_starts(rest, "--input-format");
        str_strip_prefix(&rest, "./");
        if (str_is(str_split(&rest, '/'), word))
            return false;
    }
    return has_own_format ? access(word, F_OK) == 0 : holds_an_input(word);
}

static const struct command *command_of_words(int argc, char **argv) {
    const char *word = argv[1];
    const struct command *command = command_named(str_of(word));
    if (!command || !command->may_be_an_input || !is_meant_as_input(argc, argv))
        return command;
    struct buf text = {0};
    buf_printf(&text,
               "opstat: '%s' is taken as an input, since it exists here; write ./%s to say so, "
               "or run the command %s from another folder\n",
               word, word, word);
    output_message(buf_str(&text));
    vec_free(&text);
    return NULL;
}

/* `words` follow "help", and end with NULL. */
static int run_help(char **words) {
    const struct command *command = command_named(str_of(words[0]));
    if (command && command->main)
        return run_command(command, 2, (char *[]){words[0], (char[]){"--help"}, NULL});
    struct buf text = {0};
    struct error err = {0};
    write_help_on(&text, words[0] ? words[0] : commands[0]->name, words[0] ? words[1] : NULL, &err);
    if (!failed(&err) && !pager_show(buf_str(&text)))
        output_print(buf_str(&text), &err);
    vec_free(&text);
    if (failed(&err))
        output_error(&err);
    return failed(&err) ? STATUS_ERROR : STATUS_DONE;
}

int opstat_main(int argc, char **argv) {
    signal(SIGPIPE, SIG_IGN); /* both come back as errors from write() */
    signal(SIGXFSZ, SIG_IGN);
    mem_setup();
    mem_set_handler(exit_without_memory);
    tree_setup();

    const struct command *linked = command_of_link(str_of(argv[0]));
    if (linked)
        return run_command(linked, argc, argv);
    if (argc > 1 && strcmp(argv[1], "help") == 0 && !is_meant_as_input(argc, argv))
        return run_help(argv + 2);
    const struct command *named = argc > 1 ? command_of_words(argc, argv) : NULL;
    return named ? run_command(named, argc - 1, argv + 1) : run_command(commands[0], argc, argv);
}
