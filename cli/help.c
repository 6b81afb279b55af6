#include "cli/help.h"

enum { LINE_WIDTH = 80, HELP_COLUMN = 28 };

const struct command_help command_helps[COMMAND_COUNT + 1] = {
    {"report", "[OPTION]... INPUT...", "where did the time go?",
     "  opstat trace.json.gz --by op,shape -f conv -s avg -c +p99\n"
     "  opstat ranks/ --scope device --by rank,kind -w 1 -o report.html\n"},
    {"diff", "[OPTION]... BASE NEW", "what changed, beyond noise?",
     "  opstat diff yesterday/ today/ -w 1\n"
     "  opstat diff base.json trace.json --gate --format markdown\n"},
    {"check", "--config FILE INPUT...", "are the budgets kept?",
     "  opstat check --config budgets.yaml trace.json -w 1\n"},
    {"info", "INPUT...", "what does a file hold?", "  opstat info trace.json\n"},
    {"make-report", "FLAG...", "onnx-mlir's make-report.py"},
};

void add_option_synopsis(struct buf *out, const struct cli_option *option) {
    if (option->letter)
        buf_printf(out, "-%c, ", option->letter);
    buf_printf(out, "--%s", option->name);
    if (option_is_optional(option))
        buf_printf(out, "[=%s", option->value + 1);
    else if (option->value)
        buf_printf(out, " %s", option->value);
}

static void add_option(struct buf *out, const struct cli_option *option) {
    size_t start = out->len;
    buf_repeat(out, ' ', option->letter ? 2 : 6);
    add_option_synopsis(out, option);
    buf_repeat(out, ' ', MAX(start + HELP_COLUMN, out->len + 2) - out->len);
    buf_printf(out, "%s\n", option->help);
}

static void add_wrapped(struct buf *out, const char *word) {
    struct str text = buf_str(out);
    if (str_split_last(&text, '\n').len + 1 + strlen(word) > LINE_WIDTH)
        buf_puts(out, "\n ");
    buf_printf(out, " %s", word);
}

static void add_vocabulary(struct buf *out, const struct column *columns) {
    buf_puts(out, "\nKeys:");
    for (enum key key = 0; key < KEY_FIRST_ARG; key++)
        add_wrapped(out, key_infos[key].name);
    add_wrapped(out, ARG_PREFIX "NAME");
    buf_puts(out, "\nColumns:");
    for (; columns->name; columns++)
        add_wrapped(out, columns->name);
    buf_putc(out, '\n');
}

void write_help(struct buf *out, enum command command) {
    for (size_t i = 0; i < ARRAY_LEN(command_helps); i++) {
        if (command != COMMAND_REPORT && i != command)
            continue;
        const struct command_help *help = &command_helps[i];
        size_t start = out->len;
        buf_printf(out, i == COMMAND_REPORT ? "%-6s opstat [%s] %s" : "%-6s opstat %s %s",
                   i == command ? "Usage:" : "", help->name, help->arguments);
        buf_printf(out, "%*s%s\n", (int)(start + 47 - out->len), "", help->purpose);
    }
    buf_puts(out, "An input is a trace, a log or a saved report; a directory; or - for stdin.\n\n");
    for (const struct cli_option *option = cli_options; option->name; option++)
        if (option->commands & BIT(command))
            add_option(out, option);
    if (command <= COMMAND_DIFF)
        add_vocabulary(out, command == COMMAND_DIFF ? diff_columns : report_columns);
    buf_printf(out, "\nExamples:\n%s", command_helps[command].examples);
}
