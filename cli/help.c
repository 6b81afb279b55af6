#include "cli/help.h"

#include "cli/commands/registry.h"
#include "formats/format.h"
#include "trace/keys.h"

enum { NAME_COLUMN = 18, HELP_COLUMN = 28, PURPOSE_COLUMN = 47 };

void add_option_synopsis(struct buf *out, const struct cli_option *option) {
    if (option->letter)
        buf_printf(out, "-%c, ", option->letter);
    buf_printf(out, "--%s", option->name);
    if (option->may_lack_value)
        buf_printf(out, "[=%s]", option->synopsis);
    else if (option->type)
        buf_printf(out, " %s", option->synopsis);
}

void add_option_help(struct buf *out, const struct cli_option *option) {
    if (option->help) {
        buf_puts(out, option->help);
        return;
    }
    for (const struct format *format = formats; format->name; format++)
        buf_printf(out, "%s%s",
                   format == formats ? ""
                   : format[1].name  ? ", "
                                     : " or ",
                   format->name);
}

static void add_option(struct buf *out, const struct command *command,
                       const struct cli_option *option) {
    size_t start = out->len;
    buf_repeat(out, ' ', option->letter ? 2 : 6);
    add_option_synopsis(out, option);
    buf_repeat(out, ' ', MAX(start + HELP_COLUMN, out->len + 2) - out->len);
    const struct own_help *own = command->own_help;
    while (own && own->option && strcmp(own->option, option->name) != 0)
        own++;
    if (own && own->option)
        buf_puts(out, own->text);
    else
        add_option_help(out, option);
    buf_putc(out, '\n');
}

static void add_usage(struct buf *out, const char *lead, const struct command *command) {
    size_t start = out->len;
    buf_printf(out, command == commands[0] ? "%-6s opstat [%s] %s" : "%-6s opstat %s %s", lead,
               command->name, command->arguments);
    buf_printf(out, "%*s%s\n", (int)(start + PURPOSE_COLUMN - out->len), "", command->purpose);
}

void write_help(struct buf *out, const struct command *command) {
    add_usage(out, "Usage:", command);
    for (size_t i = 1; command == commands[0] && commands[i]; i++)
        add_usage(out, "", commands[i]);
    buf_puts(out, "An input is a file, a directory of files, or - for standard input.\n");
    for (enum option_id id = 0; id < OPT_COUNT; id++)
        if (command_takes(command, id) && id != OPT_HELP)
            add_option(out, command, &cli_options[id]);
    if (command_takes(command, OPT_COLUMNS))
        buf_printf(out, "See `opstat help keys` and `opstat help columns%s%s`. ",
                   command == commands[0] ? "" : " ", command == commands[0] ? "" : command->name);
    buf_printf(out, "Examples:\n%s", command->examples);
}

static void add_meaning(struct buf *out, const char *name, const char *meaning) {
    buf_printf(out, "%-*s %s\n", NAME_COLUMN, name, meaning);
}

bool write_help_on(struct buf *out, const char *topic, const char *command_name,
                   struct error *err) {
    const struct command *command = command_named(str_of(topic));
    const struct command *owner = command_name ? command_named(str_of(command_name)) : commands[0];
    if (command && command->run) {
        write_help(out, command);
    } else if (strcmp(topic, "keys") == 0) {
        for (size_t i = 0; i < ARRAY_LEN(key_infos); i++)
            add_meaning(out, key_infos[i].name, key_infos[i].help);
    } else if (strcmp(topic, "columns") == 0 && owner && owner->columns) {
        for (const struct column *column = owner->columns->all; column->get; column++)
            add_meaning(out, column->heading.name, column->heading.help);
    } else {
        return error_set(
            err,
            "there is help on a command, on keys, and on the columns of a command that has some");
    }
    return true;
}
