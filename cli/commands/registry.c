#include "cli/commands/registry.h"

extern const struct command report_command, why_command, tree_command, calls_command, gpu_command,
    memory_command, ranks_command, export_command, diff_command, trend_command, check_command,
    info_command, make_report_command;

const struct command *const commands[] = {
    &report_command, &why_command,   &tree_command,        &calls_command, &gpu_command,
    &memory_command, &ranks_command, &export_command,      &diff_command,  &trend_command,
    &check_command,  &info_command,  &make_report_command, NULL,
};

const struct command *command_named(struct str name) {
    for (const struct command *const *command = commands; *command; command++)
        if (str_is(name, (*command)->name))
            return *command;
    return NULL;
}
