/* The YAML configuration. */
#pragma once

#include "cli/options.h"

/* Reads `s->config`. Its defaults apply to the options that the command takes and that are not
 * among those `given`. An error names the file and the line. */
bool config_load(struct settings *s, option_set given, struct error *err);
