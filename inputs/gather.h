/* Reads recordings side by side, and folds each into the tally in their order. */
#pragma once

#include "inputs/recordings.h"
#include "parser/reader.h"
#include "stats/tally.h"

/* Notes in the recordings and their files what became of them. An error names the file. */
bool gather(struct recording *recordings, size_t count, const struct read_options *options,
            const struct query *query, struct tally *tally, struct error *err);
