/* Where spans came from: an input, and what its producer says about itself. */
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
/* The name of any notice whose words never vary. */
#define REMARK_FACT "note"
/* A notice that work was launched on a device, but that none was timed there. */
#define NO_KERNELS_FACT "no kernels"

struct fact {
    enum fact_kind kind;
    char *name, *value;
};

/* What is special about an origin that came by way of a saved report. The reader of reports settles
 * every difference between releases, so nothing else asks which one saved it. */
struct saved_origin {
    char *report;         /* its path; NULL if the origin was read itself */
    bit_set keys;         /* that its rows have, or that follow from those */
    bit_set stale_keys;   /* those of them whose rules have changed since it was saved */
    bit_set scopes;       /* that it would have shown */
    uint32_t summed_runs; /* how many its one run really is; 0 if the report keeps them apart */
    bool lacks_time_outside_runs;
};

/* Owns its strings. */
struct origin {
    char *path, *format;
    uint32_t runs;              /* 0: it has no run markers */
    uint32_t warmup;            /* how many of the first runs are left out */
    VEC(int64_t) run_lengths;   /* in nanoseconds, for every run; none if they are not known */
    VEC(uint32_t) untimed_runs; /* ascending: those that keep their number, but are no sample */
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

/* How many runs count. An input without markers is one run. */
uint32_t origin_samples(const struct origin *origin);

/* For each origin, and for one more: how many count in those before it. The caller frees them. */
uint32_t *origins_first_samples(const origin_list *origins);
/* Which of an origin's own `run` is, from 0; NO_SAMPLE if it does not count. */
uint32_t origin_sample_of(const struct origin *origin, uint32_t run);

/* Both ignore an empty value. The second joins the values with commas. */
void origin_note(struct origin *origin, enum fact_kind kind, const char *name, struct str value);
void origin_note_list(struct origin *origin, enum fact_kind kind, const char *name,
                      const struct interner *values);

/* The value of its first fact of that name, or NULL. */
const char *origin_fact(const struct origin *origin, const char *name);

struct origin origin_copy(const struct origin *origin);
void origins_free(origin_list *origins);

/* Both take NULL. */
struct saved_report *saved_report_copy(const struct saved_report *saved);
void saved_report_free(struct saved_report *saved);
