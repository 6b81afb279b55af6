/* A scope's flame graph. */
#pragma once

#include "cli/options/settings.h"
#include "stats/compare/diff.h"

/* Adds it to the section's charts, unless the scope has no time. `diff` may be NULL. */
void present_flames(struct document *document, struct section *section,
                    const struct settings *settings, const struct report *report, enum scope scope,
                    const struct diff *diff);
