/* A row's figures per run, combined over the runs. */
#pragma once

#include "stats/report/drafts.h"
#include "stats/report/row_runs.h"

/* What --per-run gives for each run in a report. */
#define USUAL_SAMPLES (BIT(MEASURE_CALLS) | BIT(MEASURE_TOTAL) | BIT(MEASURE_SELF))

struct per_run {
    const struct run_combiner *combiner; /* NULL to take the sums as they are */
    bit_set measures;                    /* the others stay sums over all runs */
    struct row_runs row_runs;
};

/* With a combiner, the query's main selection must sample the self time. */
void per_run_init(struct per_run *per_run, const struct run_combiner *combiner,
                  const struct tally *tally, const struct query *query);
void per_run_free(struct per_run *per_run);

/* Borrows `per_run`. */
struct figure_maker per_run_figures(struct per_run *per_run);
/* What that does for a row that could have been in `runs` runs. */
void per_run_complete(const struct per_run *per_run, uint32_t runs, struct figures *figures);
double per_run_value(const struct figures *figures, enum measure measure);
