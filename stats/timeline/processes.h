/* Which process each span works for, in a trace that has several. */
#pragma once

#include "trace/trace.h"

/* By site, a string: its own process, or for a device's site the one that launches its work, or
 * else any work on that device. The caller frees the result. */
uint32_t *processes_of_sites(const struct trace *trace);
