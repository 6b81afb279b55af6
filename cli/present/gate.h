/* What a diff's gate says. */
#pragma once

#include "cli/options/settings.h"
#include "stats/compare/diff.h"

/* Sets the outcome, and what scripts get of it. */
void present_gate(struct document *document, const struct choices *choices, struct diff *diff);
