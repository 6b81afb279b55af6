/* Every command. */
#pragma once

#include "cli/command.h"

/* Ends with NULL. The first is the default. */
extern const struct command *const commands[];

/* NULL if there is none. */
const struct command *command_named(struct str name);
/* The name of the one that a wrong word was most likely meant to be, or NULL. */
const char *command_nearest(struct str word);
