/* Every option, defined once. Parsing, the configuration's defaults, help, the man page and the
 * completions all go by this table. */
#pragma once

#include "cli/settings.h"

/* What an option's value is, for the completions. */
enum vocabulary {
    WORDS_ANY,
    WORDS_FILES,
    WORDS_LISTED,
    WORDS_KEYS,
    WORDS_COLUMNS,
    WORDS_SCOPES,
    WORDS_FORMATS,
    WORDS_INPUT_FORMATS,
    WORDS_WARNINGS
};

/* How a JSON report's `options` holds it. */
enum recording { NOT_RECORDED, RECORD_TEXT, RECORD_NUMBER, RECORD_EACH };

struct cli_option {
    char letter; /* may be 0 */
    const char *name;
    const char *value; /* its name in help; NULL for a flag; in brackets if it is optional */
    const char *help;
    unsigned commands; /* a bit for each that takes it */
    bool (*apply)(struct settings *s, const char *value, struct error *err);
    enum recording recording;
    enum vocabulary words; /* WORDS_LISTED: as in `value`, between bars */
};

/* Ends with a zeroed row. */
extern const struct cli_option cli_options[];

typedef uint64_t option_set; /* a bit for each row */

static inline option_set option_bit(const struct cli_option *option) {
    return (option_set)1 << (option - cli_options);
}

static inline bool option_is_optional(const struct cli_option *option) {
    return option->value && option->value[0] == '[';
}

/* NULL, with an error that lists those of `commands`, if there is none. */
const struct cli_option *option_named(struct str name, unsigned commands, struct error *err);
/* `value` must outlive the settings. */
bool option_apply(const struct cli_option *option, struct settings *s, const char *value,
                  struct error *err);
/* Applies the command line, and says which options were on it. */
bool options_parse(struct settings *s, int argc, char **argv, option_set *given, struct error *err);

/* Also for the configuration. Their errors say what would be valid. */
bool parse_scopes(const char *list, uint32_t *out, struct error *err);
bool parse_unit(const char *name, enum scale *out, struct error *err);
bool parse_time(const char *text, int64_t *out, struct error *err);
/* A finite number from `least` to `most`. */
bool parse_real(const char *text, double least, double most, double *out, struct error *err);
