/* Where spans came from: a recording or a file of one, and what its producer says about itself. */
#pragma once

#include <stdint.h>

#include "base/buf.h"
#include "base/intern.h"
#include "base/set.h"
#include "trace/scope.h"

enum fact_kind {
    FACT_DETAIL,
    FACT_SETUP,  /* timings are not comparable if it differs */
    FACT_NOTICE, /* its value is a sentence that a report shows below its tables */
};

/* The one fact of set-up whose absence is itself a value. */
#define FILTER_FACT "filtered by"
#define GPU_FACT "GPU"
#define OUT_OF_MEMORY_FACT "out of memory"
/* The name of any notice whose words never vary. */
#define REMARK_FACT "note"
/* A notice that work was launched on a device, but that none was timed there. */
#define NO_KERNELS_FACT "no kernels"

/* What a weight of 1 stands for, in an input that has weights in place of times. */
#define SAMPLE_TIME_FACT "sample time"
#define UNKNOWN_SAMPLE_TIME "unknown"

/* The format whose runs are builds. */
#define BUILD_LOG_FORMAT "ninja"
/* The format whose files are the parts of a build, unless all compiled the same source. */
#define COMPILER_FORMAT "clang"

struct fact {
    enum fact_kind kind;
    char *name, *value;
};

/* What is special about an origin that came by way of a saved report. The reader of reports settles
 * every difference between releases, so nothing else asks which one saved it. */
struct saved_origin {
    char *report;         /* its path; NULL if the origin was read itself */
    char *label;          /* may be NULL */
    bit_set keys;         /* that its rows have, or that follow from those */
    bit_set stale_keys;   /* those of them whose rules have changed since it was saved */
    bit_set scopes;       /* that it would have shown */
    uint32_t summed_runs; /* how many its one run really is; 0 if the report keeps them apart */
    bool is_filtered;     /* it lacks some of the host's time */
    bool lacks_time_outside_runs;
    /* It was saved when every marker of a file counted as a run of that file. */
    bool may_mix_processes, may_count_false_runs;
};

typedef VEC(int64_t) time_list;

/* Owns its strings. */
struct origin {
    char *path, *format;
    char *process;  /* NULL unless its file holds the recordings of several */
    char *compiled; /* the source file, if it is a compiler's trace that says so; else NULL */
    /* Unless 0, its time adds to the runs of the origin this far before it in their list. */
    uint32_t part_of;

    uint32_t runs;              /* 0: it has no run markers */
    uint32_t warmup;            /* how many of the first runs are left out */
    uint32_t false_runs;        /* markers that are no run: stubs, and those inside others */
    VEC(uint32_t) untimed_runs; /* ascending: those that keep their number, but are no sample */
    /* Each has nanoseconds for every run, or is empty if those are not known. */
    time_list run_lengths;    /* of the markers */
    time_list window_lengths; /* until the devices had done the run's work */
    time_list host_times;     /* all self time of the host, before any selection */

    uint64_t lines, matched_lines; /* of a log that the user's patterns read; else 0 */
    VEC(struct fact) facts;
    bool has_rank; /* all its spans are of one */
    int64_t rank;
    struct saved_origin saved;
};

typedef VEC(struct origin) origin_list;

/* Of the report as a whole. */
struct saved_report {
    origin_list sources; /* the inputs that it names */
    bool is_selection;   /* it holds only some of their spans */
    bool is_renamed;     /* it was made under the rename rules that are in force now */
    int64_t outside_runs[SCOPE_COUNT]; /* self time that it has no rows for */
};

#define NO_SAMPLE UINT32_MAX

/* How many runs count. An input without markers is one run, and a part has none of its own. */
uint32_t origin_samples(const struct origin *origin);

/* For each origin: how many count before its own, or before those that it is a part of. The caller
 * frees them. */
uint32_t *origins_first_samples(const origin_list *origins);
/* Which of an origin's own `run` is, from 0; NO_SAMPLE if it does not count. */
uint32_t origin_sample_of(const struct origin *origin, uint32_t run);

/* Makes the runs for which `is_dropped` holds no samples. */
void origin_drop_runs(struct origin *origin, bool (*is_dropped)(void *context, uint32_t run),
                      void *context);

/* It does nothing for a run of 0, or where `host_times` are not kept. */
static inline void origin_add_host_time(struct origin *origin, uint32_t run, int64_t time) {
    if (run > 0 && run <= origin->host_times.len)
        origin->host_times.at[run - 1] += MIN(time, INT64_MAX - origin->host_times.at[run - 1]);
}

/* The length of a run's marker less all the host's self time. It needs `host_times`. */
static inline int64_t origin_time_in_no_op(const struct origin *origin, uint32_t run) {
    return MAX(origin->run_lengths.at[run - 1] - origin->host_times.at[run - 1], 0);
}

/* Both ignore an empty value. The second joins the values with commas. */
void origin_note(struct origin *origin, enum fact_kind kind, const char *name, struct str value);
void origin_note_list(struct origin *origin, enum fact_kind kind, const char *name,
                      const struct interner *values);

/* A fact of the kind FACT_NOTICE. */
PRINTF_LIKE(3) void origin_notice(struct origin *origin, const char *name, const char *format, ...);
/* The value of its first fact of that name, or NULL. */
const char *origin_fact(const struct origin *origin, const char *name);

/* Each build does other work than the last, so none is a warm-up or an outlier. */
static inline bool origin_has_unlike_runs(const struct origin *origin) {
    return strcmp(origin->format, BUILD_LOG_FORMAT) == 0;
}

/* Whether any has weights that may be no times. */
bool origins_have_plain_weights(const origin_list *origins);

/* The one that they were all saved with; else NULL. */
const char *origins_label(const struct origin *origins, size_t count);

struct origin origin_copy(const struct origin *origin);
void origins_free(origin_list *origins);

/* Both take NULL. */
struct saved_report *saved_report_copy(const struct saved_report *saved);
void saved_report_free(struct saved_report *saved);
