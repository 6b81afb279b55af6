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

const char *command_nearest(struct str word) {
    const char *names[ARRAY_LEN(commands)] = {0};
    for (size_t i = 0; commands[i]; i++)
        names[i] = commands[i]->name;
    return names_nearest(NAMES_IN_ARRAY(names, UP_TO_NULL), word);
}
