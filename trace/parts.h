/* Some profilers write one recording as several files, each with another kind of row. */
#pragma once

#include "trace/trace.h"

/* The start of the path that all files of such a recording share; STR_NULL for any other file. */
struct str recording_prefix(struct str path);

/* Adds the spans and warnings of `from`, which is on the same clock. Both have been prepared. */
void trace_absorb(struct trace *into, const struct trace *from);
