/* Where spans came from: an input, and what its producer says about itself. */
#pragma once

#include <stdint.h>

#include "base/buf.h"
#include "base/intern.h"
#include "base/set.h"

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

/* What is special about an origin that came by way of a saved report. */
struct saved_origin {
    char *report;         /* its path; NULL if the origin was read itself */
    bit_set keys;         /* that the report was grouped by */
    bit_set scopes;       /* that it would have shown */
    uint32_t summed_runs; /* how many its one run really is; 0 if the report keeps them apart */
    bool is_from_1_0;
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

/* How many runs count. An input without markers is one run. */
uint32_t origin_samples(const struct origin *origin);

/* The slow half of origin_sample_of(). */
bool origin_skip_untimed(const struct origin *origin, uint32_t run, uint32_t *sample);

/* Which of those `run` is, from 0. False if it is none of them. */
static inline bool origin_sample_of(const struct origin *origin, uint32_t run, uint32_t *out) {
    *out = 0;
    if (origin->runs == 0)
        return true;
    if (run <= origin->warmup)
        return false;
    *out = run - origin->warmup - 1;
    return origin->untimed_runs.len == 0 || origin_skip_untimed(origin, run, out);
}

/* Both ignore an empty value. The second joins the values with commas. */
void origin_note(struct origin *origin, enum fact_kind kind, const char *name, struct str value);
void origin_note_list(struct origin *origin, enum fact_kind kind, const char *name,
                      const struct interner *values);

/* The value of its first fact of that name, or NULL. */
const char *origin_fact(const struct origin *origin, const char *name);

void origins_free(origin_list *origins);
