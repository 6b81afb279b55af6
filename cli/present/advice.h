/* What to do next, for someone whose question the inputs cannot answer. */
#pragma once

#include "stats/report/report.h"

/* How to record a key that no span has, in the terms of the first input's producer. */
const char *advice_on_key(enum key key, const struct tally *tally);

/* The same for a column that no row has. */
const char *advice_on_column(const struct column *column, const struct tally *tally);
/* For a report without tables. */
void add_why_nothing_is_selected(struct buf *text, const struct report *report);
