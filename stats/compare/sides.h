/* Whether the two sides of a diff can be compared. */
#pragma once

#include "stats/compare/diff.h"

/* Fails if part of it is known to be missing. The error calls it `name`. */
bool check_fit_for_gate(const struct tally *tally, const char *name, struct error *err);

/* Adds to `warnings` what makes the comparison doubtful. For a gate it fails, saying what to do, if
 * the result would mean nothing. */
bool check_sides(const struct tally sides[static SIDE_COUNT], const struct query *query,
                 bool is_gate, struct warnings *warnings, struct error *err);

/* Adds to `warnings` if the samples are too few, or are not alike. */
void warn_of_samples(struct warnings *warnings, const struct diff *diff);
