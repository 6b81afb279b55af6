/* Picks the command, runs it, writes out what it made, and decides the exit status. */
#include <signal.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/help.h"
#include "cli/output.h"
#include "formats/terminal.h"

static bool (*const runners[COMMAND_COUNT])(struct work *) = {run_report, run_diff, run_check,
                                                              run_info};

static int status_without_memory = STATUS_ERROR;

/* Nothing has been written yet, as results go out only when they are whole. */
static void exit_without_memory(void) {
    output_message(str_of("opstat: out of memory\n"));
    _exit(status_without_memory);
}

static bool deliver(struct work *work) {
    const struct settings *s = work->settings;
    vec_each (file, &work->files)
        if (file->found && !file->skipped && !output_spares(s->output, file->path, work->err))
            return false;
    struct buf messages = {0};
    if (!s->quiet)
        write_warnings(&messages, &work->warnings);
    buf_add(&messages, buf_str(&work->messages));
    for (enum warning_kind kind = 0; kind < WARN_COUNT; kind++)
        if (s->strict & BIT(kind) && work->warnings.of[kind].count > 0) {
            buf_printf(&messages, "opstat: --strict: failed on %s\n", warning_names[kind]);
            work->gate_failed = true;
        }
    bool ok = s->output ? output_save(s->output, buf_str(&work->out), work->err)
                        : output_print(buf_str(&work->out), work->err);
    if (ok)
        output_message(buf_str(&messages));
    vec_free(&messages);
    return ok;
}

static bool perform(struct work *work) {
    struct settings *s = work->settings;
    if (s->wants_help || s->wants_version) {
        if (s->wants_help)
            write_help(&work->out, s->command);
        else
            buf_puts(&work->out, "opstat " OPSTAT_VERSION "\n");
        return output_print(buf_str(&work->out), work->err);
    }
    if (s->inputs.len == 0)
        return error_set(work->err,
                         "no input; give a file, a directory or -, or see opstat --help");
    bool ok = runners[s->command](work);
    progress_stop(&work->progress);
    return ok && deliver(work);
}

static enum status run_command(enum command command, int argc, char **argv) {
    struct error err = {0};
    struct settings settings;
    struct work work = {.settings = &settings, .err = &err};
    if (!settings_parse(&settings, command, argc, argv, &err) || !perform(&work))
        output_error(&err);
    work_free(&work);
    settings_free(&settings);
    return err.failed ? STATUS_ERROR : work.gate_failed ? STATUS_GATE_FAILED : STATUS_DONE;
}

int opstat_main(int argc, char **argv) {
    signal(SIGPIPE, SIG_IGN); /* both come back as errors from write() */
    signal(SIGXFSZ, SIG_IGN);
    mem_set_handler(exit_without_memory);
    tree_setup();

    struct str path = str_of(argv[0]), program = str_split_last(&path, '/');
    struct str first = argc > 1 ? str_of(argv[1]) : STR_NULL;
    bool is_link = str_is(program, "make-report") || str_is(program, "make-report.py");
    if (is_link || str_is(first, "make-report")) {
        status_without_memory = EXIT_FAILURE;
        return is_link ? make_report_main(argc, argv) : make_report_main(argc - 1, argv + 1);
    }
    for (enum command command = 0; command < COMMAND_COUNT; command++)
        if (str_is(first, command_helps[command].name))
            return (int)run_command(command, argc - 1, argv + 1);
    return (int)run_command(COMMAND_REPORT, argc, argv);
}
