/* What opstat says about itself. */
#pragma once

#include "cli/options.h"

struct command_help {
    const char *name, *arguments, *purpose;
    const char *examples;
};

/* One for each command, and then make-report. */
extern const struct command_help command_helps[COMMAND_COUNT + 1];

void write_help(struct buf *out, enum command command);
/* As in "-b, --by KEY,..." or "--strict[=KIND,...]". */
void add_option_synopsis(struct buf *out, const struct cli_option *option);
