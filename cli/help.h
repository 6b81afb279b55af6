/* What opstat says about itself. */
#pragma once

#include "cli/options/table.h"

void write_help(struct buf *out, const struct command *command);

void add_option_help(struct buf *out, const struct cli_option *option);
/* As in "-b, --by KEY,..." or "--strict[=KIND,...]". */
void add_option_synopsis(struct buf *out, const struct cli_option *option);
