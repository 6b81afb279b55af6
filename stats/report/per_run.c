#include "stats/report/per_run.h"

void per_run_init(struct per_run *per_run, const struct run_combiner *combiner,
                  const struct tally *tally, const struct query *query) {
    *per_run = (struct per_run){combiner, query->selections.at[MAIN_SELECTION].sampled};
    if (combiner)
        row_runs_init(&per_run->row_runs, tally, query, tally->origins.len);
}

void per_run_free(struct per_run *per_run) {
    row_runs_free(&per_run->row_runs);
}

double per_run_value(const struct figures *figures, enum measure measure) {
    return samples_combine(&sums_extras(figures->sums)->samples, measure, figures->runs,
                           figures->per_run->combiner);
}

void per_run_complete(const struct per_run *per_run, uint32_t runs, struct figures *figures) {
    figures->per_run = per_run;
    figures->runs = runs;
    figures->weight = per_run_value(figures, MEASURE_SELF);
}

static void complete(void *context, const struct row_identity *row, struct figures *figures,
                     MAYBE_UNUSED struct arena *arena) {
    struct per_run *per_run = context;
    const struct file_set *files = row_runs_files(&per_run->row_runs, row->keys, row->key_count);
    per_run_complete(per_run, files->runs[SIDE_BASE], figures);
}

struct figure_maker per_run_figures(struct per_run *per_run) {
    return (struct figure_maker){per_run, per_run->combiner ? complete : NULL, .has_shares = true};
}
