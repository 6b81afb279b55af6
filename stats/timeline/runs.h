/* Which inference or step a span belongs to. Runs are numbered from 1; 0 is outside them all. */
#pragma once

#include "base/regex.h"
#include "stats/timeline/covers.h"
#include "trace/trace.h"

struct run_marker {
    int64_t length;
    uint32_t site; /* unless runs go by place */
};

struct runs {
    VEC(struct run_marker) markers; /* one for each run */
    int64_t first_start;            /* INT64_MAX without runs */
    bool by_place;                  /* a text log's runs are ranges of lines, not of time */
    bool *marks;                    /* by site: whether its spans mark runs */
    struct covers covers;
};

/* `marker`, unless NULL, names the marker spans by op, instead of the producer's own rule. */
void runs_find(struct runs *runs, const struct trace *trace, const struct regex *marker);
void runs_free(struct runs *runs);

static inline uint32_t run_of(struct runs *runs, uint32_t thread, const struct span *span) {
    return covers_at(&runs->covers, thread, runs->by_place ? (int64_t)span->place : span->start);
}
