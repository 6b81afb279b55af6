/* Which recordings of a directory only repeat others, as far as their contents tell: a table of
 * sums, an export or a saved report beside what it was made from, and a format that gives way to
 * others. */
#pragma once

#include "inputs/recordings.h"

/* Set the first two fields, which are borrowed, and zero the rest. */
struct neighbours {
    const struct recording *recordings;
    size_t count;
    struct interner names;      /* their files', without the folders */
    VEC(struct namesakes) with; /* by name */
};

void neighbours_init(struct neighbours *n);
void neighbours_free(struct neighbours *n);

/* For one that has been read, while the others need not have been. */
bool may_be_redundant(const struct neighbours *n, const struct recording *recording);
/* Once all that are not in doubt have been accepted. NULL if it is not. */
const char *why_redundant(const struct neighbours *n, const struct recording *recording);
