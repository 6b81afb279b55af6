/* What a row had in each run. */
#pragma once

#include "base/set.h"
#include "base/vec.h"
#include "stats/series.h"

struct sample {
    uint32_t run;     /* from 0, counted through all inputs */
    uint32_t measure; /* such as an enum measure */
    int64_t value;
};
/* A run may have several of one measure, or none. */
typedef VEC(struct sample) sample_list;

/* It wraps on overflow, which whoever adds up all runs will notice. */
void samples_add(sample_list *samples, struct sample sample);
/* Leaves one for each run and measure, in the order of the runs. */
void samples_settle(sample_list *samples);

/* How the runs of a row become one figure. */
struct run_combiner {
    const char *name;
    double (*combine)(struct series series);
};
/* Ends with a zeroed row. */
extern const struct run_combiner run_combiners[];

/* Of a row that could have been in `runs` runs, and counts as 0 in those that lack it. */
double samples_combine(sample_list *samples, unsigned measure, uint32_t runs,
                       const struct run_combiner *combiner);
