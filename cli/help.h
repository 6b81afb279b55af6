/* What opstat says about itself. */
#pragma once

#include "cli/options/table.h"

void write_help(struct buf *out, const struct command *command);

void add_option_help(struct buf *out, const struct cli_option *option);
/* As in "-b, --by KEY,..." or "--strict[=KIND,...]". */
void add_option_synopsis(struct buf *out, const struct cli_option *option);

/* For `opstat help TOPIC [COMMAND]`. `command_name` may be NULL. */
bool write_help_on(struct buf *out, const char *topic, const char *command_name, struct error *err);
