/* The files that a directory goes on without. All that share a cause get one warning. */
#pragma once

#include "base/intern.h"
#include "inputs/files.h"
#include "trace/warnings.h"

/* Starts zeroed. */
struct skipped_files {
    struct interner causes;
    VEC(struct skipped_alike) by_cause;
};

void skipped_add(struct skipped_files *skipped, const struct input_file *file);
/* Adds the warnings, and frees `skipped`. */
void skipped_finish(struct skipped_files *skipped, struct warnings *warnings);
