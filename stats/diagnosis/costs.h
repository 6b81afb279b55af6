/* The analysis that keeps a ledger for each recording. */
#pragma once

#include "stats/diagnosis/ledger.h"
#include "stats/query.h"

typedef VEC(struct ledger) ledger_list;

/* Its state starts with a ledger_list. */
extern const struct analysis costs_analysis;

/* Runs it on a new selection, together with the analysis of `opstat gpu`. */
void costs_add(struct query *query);
