/* Folds one trace into a tally of its own: selects its spans, adds them to their groups, and hands
 * them to the query's analyses. */
#pragma once

#include "stats/tally.h"

/* The trace stays as it is, for another query or to be freed; the tally needs nothing of it. On
 * failure the trace's error is set. Call tally_free() either way. */
bool fold_trace(const struct trace *trace, const struct query *query, struct tally *tally);
