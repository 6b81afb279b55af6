/* Every option, defined once. Parsing, the configuration's defaults, a saved report's record of its
 * options, help, the man page and the completions all go by this table. */
#pragma once

#include "cli/options/values.h"

/* In the order of help. */
enum option_id {
    OPT_BY,
    OPT_SORT,
    OPT_REVERSE,
    OPT_COLUMNS,
    OPT_TOP,
    OPT_MIN_PERCENT,
    OPT_DEPTH,
    OPT_FOCUS,
    OPT_EXCLUDE,
    OPT_WHERE,
    OPT_UNDER,
    OPT_FROM,
    OPT_TO,
    OPT_SCOPE,
    OPT_WARMUP,
    OPT_PER_RUN,
    OPT_RUN_MARKER,
    OPT_PEAK,
    OPT_LABEL,
    OPT_METRIC,
    OPT_THRESHOLD,
    OPT_PARTS,
    OPT_ALPHA,
    OPT_APART,
    OPT_GATE,
    OPT_GATE_MIN_PERCENT,
    OPT_AT,
    OPT_PART,
    OPT_UNIT,
    OPT_FORMAT,
    OPT_OUTPUT,
    OPT_STRICT,
    OPT_INPUT_FORMAT,
    OPT_SAMPLE_TIME,
    OPT_COMPILE_LOG,
    OPT_CONFIG,
    OPT_JOBS,
    OPT_QUIET,
    OPT_COLOR,
    OPT_WIDTH,
    OPT_HELP,
    OPT_VERSION,
    OPT_COUNT,
};

struct cli_option {
    char letter; /* may be 0 */
    const char *name;
    const char *synopsis; /* of its value */
    const char *help;     /* NULL to list the output formats */
    enum option_group group;
    const struct value_type *type; /* NULL for a flag */
    bool may_lack_value;
    bool repeats;        /* each use adds to the others */
    bool is_recorded;    /* in a JSON report */
    bool selects;        /* a report made under it holds only some of the spans */
    bool has_no_default; /* a configuration cannot give it */
};

extern const struct cli_option cli_options[OPT_COUNT];

static inline bool command_takes(const struct command *command, enum option_id option) {
    enum option_group group = cli_options[option].group;
    return command->run && (group == OPTIONS_COMMON || set_has(command->option_groups, group));
}
