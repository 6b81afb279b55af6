/* What to do next, for someone whose question the inputs cannot answer. */
#pragma once

#include "stats/report/report.h"

/* How to record a key that no span has, in the terms of the first input's producer. */
const char *advice_on_key(enum key key, const struct tally *tally);

#define HOW_TO_RECORD_MEMORY                                                                    \
    "record with profile_memory=True in PyTorch or MXNet, or with --InstrumentReportMemory in " \
    "onnx-mlir"

/* The same for a column that no row has. */
const char *advice_on_column(const struct column *column, const struct tally *tally);
/* For a report without tables. */
void add_why_nothing_is_selected(struct buf *text, const struct report *report);
