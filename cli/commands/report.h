/* The steps of `opstat report`, which `opstat tree` shares. */
#pragma once

#include "cli/work.h"

/* Lists and reads the inputs, with all that a report in the chosen format needs. `more` is a
 * further analysis, or NULL. Folded stacks follow `stack_key`. */
bool report_gather(struct work *work, const struct analysis *more, enum key stack_key,
                   struct tally *tally);
/* Makes the tables and writes them. */
bool report_write(struct work *work, struct tally *tally);
