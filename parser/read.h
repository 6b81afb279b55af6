/* From a path to a trace. */
#pragma once

#include "parser/registry.h"

/* Fills a trace that is fresh from trace_init(). An error does not name the file. */
enum verdict trace_read(struct trace *trace, struct read_tuning tuning);

/* Warns if the compression or encoding of what was read was cut or corrupt. */
void warn_of_damage(struct warnings *warnings, const char *path, const struct source *src);
