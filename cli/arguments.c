/* Reads the command line by the table of options. */
#include <getopt.h>

#include "cli/options.h"
#include "formats/values.h"

enum { FIRST_LONG_CODE = 256, NOT_AN_OPTION = 1 };

const struct cli_option *option_named(struct str name, unsigned commands, struct error *err) {
    struct buf valid = {0};
    const struct cli_option *found = NULL;
    for (const struct cli_option *option = cli_options; option->name; option++) {
        if (option->commands & commands)
            buf_printf(&valid, "%s--%s", valid.len > 0 ? ", " : "", option->name);
        if (str_is(name, option->name))
            found = option;
    }
    if (!found || !(found->commands & commands))
        error_set(err, "%s '--%.*s'; the options are %s",
                  found ? "this command has no option" : "unknown option", STR_BRIEF(name),
                  buf_cstr(&valid));
    vec_free(&valid);
    return err->failed ? NULL : found;
}

static json_t *number_value(const char *text) {
    int64_t count;
    return decimal_count(str_of(text), &count) ? json_integer(count)
                                               : json_real(strtod(text, NULL));
}

static void record(json_t *options, const struct cli_option *option, const char *value) {
    char *field = str_copy(str_of(option->name));
    for (char *dash; (dash = strchr(field, '-'));)
        *dash = '_';
    json_t *item =
        option->recording == RECORD_NUMBER ? number_value(value) : text_value(str_of(value));
    if (option->recording == RECORD_EACH && !json_object_get(options, field))
        json_object_set_new(options, field, json_array());
    if (option->recording == RECORD_EACH)
        json_array_append_new(json_object_get(options, field), item);
    else
        json_object_set_new(options, field, item);
    free(field);
}

bool option_apply(const struct cli_option *option, struct settings *s, const char *value,
                  struct error *err) {
    if (!option->apply(s, value, err))
        return error_locate(err, "--%s", option->name);
    if (option->recording != NOT_RECORDED)
        record(s->recorded, option, value);
    return true;
}

struct getopt_tables {
    struct buf letters;
    VEC(struct option) names;
};

static struct getopt_tables make_tables(void) {
    struct getopt_tables t = {0};
    buf_puts(&t.letters, "-:"); /* inputs come in their turn, and the messages are ours */
    for (const struct cli_option *option = cli_options; option->name; option++) {
        int has_value = option_is_optional(option) ? optional_argument : option->value != NULL;
        int code = option->letter ? option->letter : FIRST_LONG_CODE + (int)(option - cli_options);
        vec_push(&t.names, (struct option){option->name, has_value, NULL, code});
        if (option->letter)
            buf_printf(&t.letters, "%c%s", option->letter, option->value ? ":" : "");
    }
    vec_push(&t.names, (struct option){0});
    return t;
}

/* By the word as it was typed, since getopt_long() would take any abbreviation. */
static const struct cli_option *identify(const char *word, int letter, enum command command,
                                         struct error *err) {
    struct str name = str_of(word);
    if (str_strip_prefix(&name, "--"))
        return option_named(str_split(&name, '='), BIT(command), err);
    for (const struct cli_option *option = cli_options; option->name; option++)
        if (option->letter == letter)
            return option_named(str_of(option->name), BIT(command), err);
    struct buf valid = {0};
    for (const struct cli_option *option = cli_options; option->name; option++)
        if (option->letter && option->commands & BIT(command))
            buf_printf(&valid, "%s-%c (--%s)", valid.len > 0 ? ", " : "", option->letter,
                       option->name);
    error_set(err, "unknown option '-%c'; the short options are %s", letter, buf_cstr(&valid));
    vec_free(&valid);
    return NULL;
}

static bool take_option(struct settings *s, const char *word, int code, option_set *given,
                        struct error *err) {
    bool refused = code == '?' || code == ':';
    const struct cli_option *option = identify(word, refused ? optopt : code, s->command, err);
    if (!option)
        return false;
    if (refused)
        return option->value ? error_set(err, "--%s needs a value: %s", option->name, option->value)
                             : error_set(err, "--%s takes no value", option->name);
    *given |= option_bit(option);
    return option_apply(option, s, optarg, err);
}

bool options_parse(struct settings *s, int argc, char **argv, option_set *given,
                   struct error *err) {
    struct getopt_tables tables = make_tables();
    const char *letters = buf_cstr(&tables.letters);
    optind = 1;
    for (int code, word = optind; !err->failed; word = optind) {
        if ((code = getopt_long(argc, argv, letters, tables.names.at, NULL)) == -1)
            break;
        if (code == NOT_AN_OPTION)
            vec_push(&s->inputs, optarg);
        else
            take_option(s, argv[word], code, given, err);
    }
    for (; optind < argc; optind++) /* after "--" */
        vec_push(&s->inputs, argv[optind]);
    vec_free(&tables.letters);
    vec_free(&tables.names);
    return !err->failed;
}
