/* Which inference or step a span belongs to. Runs are numbered from 1; 0 is outside them all.
 *
 * A trace whose markers lie in several processes holds a recording of each, with runs of its own.
 */
#pragma once

#include "base/intervals.h"
#include "base/regex.h"
#include "stats/timeline/covers.h"
#include "trace/trace.h"

struct run_marker {
    struct interval time;
    int64_t length; /* less than that of `time` if a log's threads did not begin together */
    const struct span *span; /* NULL where runs go by place */
};

struct recording_runs {
    uint32_t process;               /* a string */
    VEC(struct run_marker) markers; /* one for each run */
    uint32_t false_runs;            /* as in the origin */
    struct covers covers;
};

struct runs {
    VEC(struct recording_runs) recordings; /* at least one */
    bool by_place;                         /* a text log's runs are ranges of lines, not of time */
    /* By site, and NULL for a single recording. A process without markers is in no run. */
    uint32_t *recording_of_site;
    bool *site_has_runs;
};

/* `marker`, unless NULL, names the marker spans by op, instead of the producer's own rule. */
void runs_find(struct runs *runs, const struct trace *trace, const struct regex *marker);
void runs_free(struct runs *runs);

static inline uint32_t runs_recording(const struct runs *runs, uint32_t site) {
    return runs->recording_of_site ? runs->recording_of_site[site] : 0;
}

static inline uint32_t run_of(struct runs *runs, uint32_t thread, const struct span *span) {
    if (runs->site_has_runs && !runs->site_has_runs[span->site])
        return 0;
    return covers_at(&runs->recordings.at[runs_recording(runs, span->site)].covers, thread,
                     runs->by_place ? (int64_t)span->place : span->start);
}
