/* What the writer and the reader of an exported trace agree on. An event's name is its op, its
 * other keys are args by their names, and these args come beside them. */
#pragma once

#include "trace/site.h"

#define EXPORT_FORMAT "opstat-export"

/* A member of the top-level object, before the events. */
#define EXPORT_HEADER "opstatExport"

#define EXPORT_OVERHANG "opstatOverhangNs" /* likewise, unless it is 0; see struct trace */

#define EXPORT_SCOPE "scope"
#define EXPORT_CORRELATION "correlation"
#define EXPORT_BYTES "bytes"

/* These are there or not. */
#define EXPORT_MARKS_RUN "marks_run"
#define EXPORT_ANNOTATES "annotates"
#define EXPORT_BEGINS_BACKWARD "begins_backward"
#define EXPORT_NESTS "nests"
#define EXPORT_FLAT "flat"

/* The keys that are read back. The others follow from these, or from the timeline. */
#define EXPORT_STATED_KEYS                                                                    \
    (BIT(KEY_NODE) | BIT(KEY_SIGNATURE) | BIT(KEY_SHAPE) | BIT(KEY_DTYPE) | BIT(KEY_THREAD) | \
     BIT(KEY_DEVICE) | BIT(KEY_RANK) | BIT(KEY_LAUNCHER) | BIT(KEY_MODULE) | BIT(KEY_PHASE) | \
     BIT(KEY_KIND) | BIT(KEY_SIMD) | BIT(KEY_PAR) | BIT(KEY_NNPA))
