/* What a diff says in words: how long a run took, what changed, and how sure that is. */
#pragma once

#include "cli/options/settings.h"
#include "stats/compare/diff.h"

/* Adds a heading, if both sides know how long their runs took. */
void present_wall_time(struct document *document, const struct diff *diff);

/* Sets the lead and adds the notes on what the verdicts rest on. */
void present_verdicts(struct document *document, const struct settings *settings,
                      const struct diff *diff);
