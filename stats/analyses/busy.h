/* The time during which at least one selected span ran, in each scope, added over the inputs. */
#pragma once

#include "base/table.h"
#include "stats/tally.h"

extern const struct analysis busy_analysis;

/* Null if a ready-made table does not state it, or only some of its rows are selected. */
struct cell busy_time(const struct tally *tally, enum scope scope);
