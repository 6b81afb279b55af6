/* The three tables of `opstat ranks`. */
#pragma once

#include "cli/job.h"

void present_rank_tables(struct document *document, const struct settings *settings,
                         const struct job *job);
