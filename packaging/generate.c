/* Makes the man page and the completions from the program's own tables, at build time:
 * generate TEMPLATE > FILE. A line that is one of the @NAMES@ below is replaced. */
#include "cli/commands/registry.h"
#include "cli/help.h"
#include "cli/make_report/command.h"
#include "cli/output.h"
#include "parser/registry.h"
#include "trace/keys.h"

static void add_roff(struct buf *out, const char *text) {
    for (; *text; text++)
        buf_printf(out, *text == '-' ? "\\%c" : "%c", *text);
}

static void add_man_entry(struct buf *out, const char *term, const char *help) {
    buf_puts(out, ".TP\n.B ");
    add_roff(out, term);
    buf_puts(out, "\n\\&");
    add_roff(out, help);
    buf_putc(out, '\n');
}

static void man_synopsis(struct buf *out) {
    for (size_t i = 0; commands[i]; i++)
        buf_printf(out, i == 0 ? ".B opstat [%s]\n%s\n" : ".br\n.B opstat %s\n%s\n",
                   commands[i]->name, commands[i]->arguments);
}

static void man_options(struct buf *out) {
    struct buf term = {0}, help = {0}, takers = {0};
    for (enum option_id id = 0; id < OPT_COUNT; id++) {
        term.len = help.len = takers.len = 0;
        add_option_help(&help, &cli_options[id]);
        add_option_synopsis(&term, &cli_options[id]);
        add_man_entry(out, buf_cstr(&term), buf_cstr(&help));
        for (size_t i = 0; commands[i]; i++)
            if (command_takes(commands[i], id))
                buf_list(&takers, str_of(commands[i]->name));
        if (cli_options[id].group != OPTIONS_COMMON)
            buf_printf(out, "[%s]\n", buf_cstr(&takers));
    }
    vec_free(&term);
    vec_free(&help);
    vec_free(&takers);
}

static void man_keys(struct buf *out) {
    for (size_t key = 0; key < ARRAY_LEN(key_infos); key++)
        add_man_entry(out, key_infos[key].name, key_infos[key].help);
}

static void man_columns(struct buf *out) {
    for (size_t i = 0; commands[i]; i++) {
        const struct column_set *set = commands[i]->columns;
        if (!set || (i > 0 && set == commands[0]->columns))
            continue;
        if (i > 0)
            buf_printf(out, ".SS Of %s\n", commands[i]->name);
        for (const struct column *column = set->all; column->get; column++)
            add_man_entry(out, column->heading.name, column->heading.help);
    }
}

static void man_formats(struct buf *out) {
    const char *name, *help;
    for (size_t i = 0; (name = format_name(i, &help)); i++)
        add_man_entry(out, name, help);
}

static void man_flags(struct buf *out) {
    struct buf term = {0};
    for (const struct mr_flag *flag = mr_flags; flag->name; flag++) {
        term.len = 0;
        if (mr_flag_has_letter(flag))
            buf_printf(&term, "-%c, ", flag->code);
        buf_printf(&term, "--%s %s", flag->name, flag->value ? flag->value : "");
        add_man_entry(out, buf_cstr(&term), flag->help);
    }
    vec_free(&term);
}

static void add_choices(struct buf *out, const char *choices) {
    for (; *choices; choices++)
        buf_putc(out, *choices == '|' ? ' ' : *choices);
}

static void complete_option(struct buf *out, const struct command *command,
                            const struct cli_option *option) {
    const char *takes = option->type ? "value" : "flag";
    buf_printf(out, option->letter ? "%s|-%c" : "%s|", command->name, option->letter);
    buf_printf(out, "|--%s|%s|", option->name, option->may_lack_value ? "optional" : takes);
    if (option->type && option->type->suggest)
        option->type->suggest(out, &(struct value_use){command, option->synopsis});
    buf_putc(out, '|');
    add_option_help(out, option);
    buf_putc(out, '\n');
}

static void completion_commands(struct buf *out) {
    for (size_t i = 0; commands[i]; i++)
        buf_printf(out, "%s%s", commands[i]->name, commands[i + 1] ? " " : "\n");
}

/* For both shells, a line for each option of each command: COMMAND|-l|--long|VALUE|words|help,
 * where VALUE is "flag", "value" or "optional". */
static void completion_table(struct buf *out) {
    for (size_t i = 0; commands[i]; i++)
        for (enum option_id id = 0; id < OPT_COUNT; id++)
            if (command_takes(commands[i], id))
                complete_option(out, commands[i], &cli_options[id]);
    for (const struct mr_flag *flag = mr_flags; flag->name; flag++) {
        buf_printf(out, mr_flag_has_letter(flag) ? "make-report|-%c" : "make-report|", flag->code);
        buf_printf(out, "|--%s|%s|", flag->name, flag->value ? "value" : "flag");
        if (flag->value && (strchr(flag->value, '|') || strcmp(flag->value, "FILE") == 0))
            add_choices(out, flag->value);
        buf_printf(out, "|%s\n", flag->help);
    }
}

static void man_title(struct buf *out) {
    buf_puts(out, ".TH OPSTAT 1 \"\" \"opstat " OPSTAT_VERSION "\" \"User Commands\"\n");
}

static void expand(struct buf *out, struct str line) {
    static const struct {
        const char *name;
        void (*add)(struct buf *out);
    } slots[] = {
        {"@TITLE@", man_title}, {"@SYNOPSIS@", man_synopsis},  {"@OPTIONS@", man_options},
        {"@KEYS@", man_keys},   {"@COLUMNS@", man_columns},    {"@FORMATS@", man_formats},
        {"@FLAGS@", man_flags}, {"@TABLE@", completion_table}, {"@COMMANDS@", completion_commands}};
    for (size_t i = 0; i < ARRAY_LEN(slots); i++)
        if (str_is(line, slots[i].name)) {
            slots[i].add(out);
            return;
        }
    buf_add(out, line);
    buf_putc(out, '\n');
}

int main(int argc, char **argv) {
    struct error err = {0};
    struct source src;
    struct buf template = {0}, out = {0};
    if (source_open(&src, argc > 1 ? argv[1] : "-", (struct read_tuning){0}, &err)) {
        source_read_all(&src, &template, &err);
        source_close(&src);
    }
    for (struct str rest = buf_str(&template); rest.len > 0;)
        expand(&out, str_split(&rest, '\n'));
    if (failed(&err) || !output_print(buf_str(&out), &err))
        output_error(&err);
    vec_free(&template);
    vec_free(&out);
    return failed(&err) ? EXIT_FAILURE : EXIT_SUCCESS;
}
