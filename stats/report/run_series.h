/* The time of each run that counts, in the order of the inputs. */
#pragma once

#include "stats/tally.h"

/* What people see the part of a run called that lies in no span. */
#define GAP_LABEL "(in no op)"

struct timed_run {
    const struct origin *origin;
    uint32_t run; /* as its own input numbers it */
    int64_t time;
};

struct run_series {
    VEC(struct timed_run) runs;
    /* Of all runs, even after thinning. */
    size_t count;
    double median;
    double sum;
    int64_t shortest, longest;
};

/* What the length of a run is taken from. */
enum run_clock {
    BY_MARKER,
    BY_WINDOW,    /* or by its marker, for an origin that has no windows */
    BY_HOST_TIME, /* the self time of the host's spans */
    IN_NO_OP,     /* the part of its marker that the host's spans leave */
};

/* Whether every origin that has runs of its own can tell that. */
bool origins_know(const struct origin *origins, size_t count, enum run_clock clock);

/* Origins that cannot tell are left out. */
struct run_series run_series_by_clock(const struct origin *origins, size_t count,
                                      enum run_clock clock);
/* `samples` has a time for each run that counts. */
struct run_series run_series_of_samples(const struct origin *origins, size_t count,
                                        const int64_t *samples);

/* The time in no op as the sums of a row, with a sample of `measure` for each run. False unless all
 * origins know it. */
bool gap_as_row(struct sums *sums, const struct tally *tally, enum measure measure);

/* Keeps the longest of every `step` runs, so that an outlier still shows. */
void run_series_thin(struct run_series *series, size_t step);

static inline bool run_is_outlier(const struct run_series *series, const struct timed_run *run) {
    return (double)run->time > 2 * series->median;
}

void run_series_free(struct run_series *series);
