/* The key `source`: which of Python's frames are the user's own. */
#pragma once

#include "trace/trace.h"

/* Gives each such frame its "FILE:LINE". */
void trace_label_sources(struct trace *trace);

/* The function in the name of a frame. */
struct str frame_function(struct str name);
