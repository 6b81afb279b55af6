/* The rows of `opstat gpu`: the devices' windows and the host's waits, added up by keys. */
#pragma once

#include "stats/analyses/gpu_time.h"
#include "stats/report/listing.h"
#include "stats/report/per_run.h"

#define GPU_KEYS (BIT(KEY_FILE) | BIT(KEY_RANK) | BIT(KEY_DEVICE) | BIT(KEY_RUN))

/* A row's values are its times, by enum gpu_time, and then each as a percentage of the wall time.
 */
enum { GPU_FIRST_SHARE = GPU_TIME_COUNT, GPU_VALUE_COUNT = 2 * GPU_TIME_COUNT };
/* Those of a row of waits, whose one key is the op. */
enum { WAIT_TIME, WAIT_SHARE, WAIT_VALUE_COUNT };

extern const struct column_set gpu_columns, wait_columns;

struct gpu_source {
    struct tally *tally; /* it gains the strings of files and runs */
    const struct gpu_times *times;
    const struct run_combiner *per_run; /* NULL to add the runs up */
    struct arena *arena;                /* for the keys and the values */
};

/* `keys` are among GPU_KEYS; none gives one row of all. The caller frees each list. Per run, a row
 * of devices goes by the runs of the files that it is made from. */
listed_list gpu_rows(const struct gpu_source *source, const enum key *keys, size_t key_count);
listed_list gpu_wait_rows(const struct gpu_source *source);
