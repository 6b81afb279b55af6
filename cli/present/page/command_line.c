#include "cli/present/page/command_line.h"

#include <ctype.h>

#include "formats/numbers.h"

enum { MAX_INPUTS_NAMED = 20 };

static bool needs_quotes(const char *word) {
    for (const char *c = word; *c; c++)
        if (!isalnum((unsigned char)*c) && !strchr("%+,-./:=@_", *c))
            return true;
    return *word == '\0';
}

void add_shell_word(struct buf *line, const char *word) {
    if (!needs_quotes(word)) {
        buf_puts(line, word);
        return;
    }
    buf_putc(line, '\'');
    for (struct str rest = str_of(word); rest.at;) {
        buf_add(line, str_split(&rest, '\''));
        buf_puts(line, rest.at ? "'\\''" : "'");
    }
}

void add_input_word(struct buf *line, const char *input) {
    bool looks_like_option = input[0] == '-' && input[1] != '\0';
    buf_puts(line, looks_like_option ? " ./" : " ");
    add_shell_word(line, input);
}

static bool changes_no_figure(enum option_id option) {
    return option == OPT_FORMAT || option == OPT_OUTPUT || option == OPT_JOBS ||
           option == OPT_QUIET || option == OPT_COLOR;
}

static void add_options(struct buf *line, const struct choices *choices) {
    vec_each (choice, &choices->given) {
        const struct cli_option *option = &cli_options[choice->option];
        if (changes_no_figure(choice->option))
            continue;
        buf_printf(line, " --%s", option->name);
        if (choice->text) {
            buf_putc(line, option->may_lack_value ? '=' : ' ');
            add_shell_word(line, choice->text);
        }
    }
}

static void add_inputs(struct buf *line, const struct choices *choices) {
    size_t named = MIN(choices->inputs.len, MAX_INPUTS_NAMED);
    for (size_t i = 0; i < named; i++)
        add_input_word(line, choices->inputs.at[i]);
    if (named < choices->inputs.len) {
        buf_puts(line, " # and ");
        add_counted(line, choices->inputs.len - named, "more input");
    }
}

void present_command_line(struct document *document, const struct choices *choices) {
    const struct command *command = choices->command;
    struct page_data *page = &document->page;
    page->name =
        document_printf(document, "opstat %s: %s", command->name, vec_last(&choices->inputs));
    page->question = document_printf(document, "%c%s", toupper((unsigned char)command->purpose[0]),
                                     command->purpose + 1);
    struct buf line = {0};
    buf_printf(&line, "opstat %s", command->name);
    add_options(&line, choices);
    add_inputs(&line, choices);
    page->command_line = document_keep(document, &line);
    vec_free(&line);
}
