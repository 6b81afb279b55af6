/* What every command states about itself. A new one is a file in commands/ and a row in the
 * registry there. Parsing, help, the man page and the completions follow from this. */
#pragma once

#include "stats/report/column.h"

/* The options come in groups, and a command takes whole groups. */
enum option_group {
    OPTIONS_COMMON,
    OPTIONS_GROUPING,
    OPTIONS_COLUMNS,
    OPTIONS_ORDER,
    OPTIONS_TOP,
    OPTIONS_SHARES,
    OPTIONS_DEPTH,
    OPTIONS_FILTERS,
    OPTIONS_WARMUP,
    OPTIONS_PER_RUN,
    OPTIONS_PEAK,
    OPTIONS_LABEL,
    OPTIONS_METRIC,
    OPTIONS_COMPARING,
    OPTIONS_MEMORY,
    OPTIONS_RANKS,
    OPTIONS_UNIT,
    OPTIONS_FORMAT,
    OPTION_GROUP_COUNT,
};
FITS_A_SET(OPTION_GROUP_COUNT);

#define ROW_OPTIONS (BIT(OPTIONS_COLUMNS) | BIT(OPTIONS_ORDER) | BIT(OPTIONS_TOP))
#define SELECTING_OPTIONS (BIT(OPTIONS_FILTERS) | BIT(OPTIONS_WARMUP))
#define WRITING_OPTIONS (BIT(OPTIONS_UNIT) | BIT(OPTIONS_FORMAT))

/* What an option means to one command, where the usual line of help would be wrong. */
struct own_help {
    const char *option, *text;
};

enum input_use {
    INPUTS_ADDED_UP,
    INPUTS_APART,     /* each is a set of its own */
    INPUTS_AS_SERIES, /* likewise, and a single directory stands for its entries */
};

struct work;

struct command {
    const char *name, *arguments, *purpose, *examples;
    bool (*run)(struct work *work);
    /* Instead of `run` and all that follows, for one that reads its own command line. */
    int (*main)(int argc, char **argv);

    bit_set option_groups;    /* besides the common ones */
    bit_set without_defaults; /* groups in which a configuration's defaults are not meant for it */
    const char *default_by;
    const char *own_extensions; /* for a message, if they are not those of all formats */
    const char *const
        *own_keys; /* that --by takes instead of a span's; ends with NULL, or is NULL */
    const struct own_help *own_help;  /* ends with a zeroed one; may be NULL */
    const char *default_sort;         /* NULL for that of its columns */
    const struct column_set *columns; /* may be NULL */
    enum input_use input_use;
    bool describes_files;  /* and so does not join those of one recording */
    bool has_stacks;       /* it can be written as folded stacks */
    bool writes_databases; /* to a file of -o that ends in .sqlite */
    bool may_be_an_input;  /* its name was once no command's, so a file of that name goes first */
};
