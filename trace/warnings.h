/* Everything that was left out or mended: counted in full, with the first few spelled out. */
#pragma once

#include <stdint.h>

#include "base/names.h"

enum warning_kind {
    WARN_ORPHAN_PUSH,
    WARN_ORPHAN_POP,
    WARN_ORPHAN_ASYNC,
    WARN_OVERLAP,
    WARN_BAD_EVENT,
    WARN_REPAIRED,
    WARN_TRUNCATED,
    WARN_LOST_EVENTS,
    WARN_SKIPPED_FILE,
    WARN_MISSING_KEY,
    WARN_NO_SPANS,
    WARN_FEW_RUNS,
    WARN_DIFFERENT_SETUP,
    WARN_UNMATCHED,
    WARN_MISSING_RANK,
    WARN_COUNT,
};

FITS_A_SET(WARN_COUNT);

enum { MAX_EXAMPLES = 10 };

struct warning_info {
    const char *name;
    bool is_about_input; /* rather than about a query, so it stays true of a saved report */
};

extern const struct warning_info warning_infos[WARN_COUNT];

#define WARNING_NAMES NAMES_OF_ROWS(warning_infos, WARN_COUNT)

struct warning {
    int64_t count;
    size_t example_count;
    char *examples[MAX_EXAMPLES]; /* any bytes but NUL */
};

/* A zeroed one holds none. */
struct warnings {
    struct warning of[WARN_COUNT];
};

PRINTF_LIKE(3) void warn(struct warnings *w, enum warning_kind kind, const char *format, ...);

/* The two halves of warn(), for warnings that were counted elsewhere. */
void warning_count(struct warning *w, int64_t count);
void warning_example(struct warning *w, const char *text);

void warning_merge(struct warning *into, const struct warning *from);
void warnings_merge(struct warnings *into, const struct warnings *from);
void warning_clear(struct warning *w);
void warnings_free(struct warnings *w);
