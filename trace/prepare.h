/* The last step of reading. After it, nothing changes a trace. */
#pragma once

#include "trace/relabel.h"
#include "trace/rename.h"

/* Applies the user's rules, either of which may be NULL, and sorts each track. */
void trace_prepare(struct trace *trace, const label_rules *labels, const rename_list *renames);
