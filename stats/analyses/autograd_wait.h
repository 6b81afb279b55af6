/* How long autograd worked on threads of its own while each annotation was the innermost elsewhere.
 * To the thread that called backward() that is only waiting, but it counts as self time. */
#pragma once

#include "stats/tally.h"

extern const struct analysis autograd_wait_analysis;

/* Of the selected spans of an op, which is a string of the tally. 0 if the query did not ask. */
double autograd_wait_of(const struct tally *tally, uint32_t op);
double autograd_wait_in_all(const struct tally *tally);
