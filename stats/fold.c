#include "stats/fold.h"

#include <inttypes.h>
#include <stdio.h>

static bool apply_warmup(const struct query *query, struct origin *origin, struct error *err) {
    if (query->warmup == 0)
        return true;
    if (origin->runs == 0)
        return error_set(err, "--warmup needs runs, and nothing here marks them; in a trace, name "
                              "the span of one run with --run-marker");
    if (query->warmup >= origin->runs)
        return error_set(err, "--warmup %" PRIu32 " leaves no run, as the file has only %" PRIu32,
                         query->warmup, origin->runs);
    origin->warmup = MAX(origin->warmup, query->warmup);
    return origin_samples(origin) > 0 || origin->saved.report ||
           error_set(err, "--warmup %" PRIu32 " leaves only runs that have no times",
                     query->warmup);
}

struct run_filter {
    const struct fold *fold;
    size_t origin;
};

static bool is_filtered_out(void *context, uint32_t run) {
    const struct run_filter *filter = context;
    const struct fold *fold = filter->fold;
    struct error *err = fold->trace->err;
    char number[16];
    snprintf(number, sizeof number, "%" PRIu32, run);
    if (!conditions_allow(&fold->query->filters, KEY_RUN, str_of(number), err))
        return true;
    if (!fold->walk) /* a table's steps are known only row by row */
        return false;
    uint32_t step = fold->grouper.keys->recordings.at[filter->origin].steps.at[run - 1];
    return !conditions_allow(&fold->query->filters, KEY_STEP, tally_text(fold->tally, step), err);
}

bool folds_begin(fold_list *folds) {
    const struct fold *first = folds->at;
    origin_list *origins = &first->tally->origins;
    for (size_t i = 0; i < origins->len; i++) {
        if (!apply_warmup(first->query, &origins->at[i], first->trace->err))
            return false;
        if (conditions_keys(&first->query->filters) & RUN_KEYS)
            origin_drop_runs(&origins->at[i], is_filtered_out, &(struct run_filter){first, i});
    }
    uint32_t *first_samples = origins_first_samples(origins);
    vec_each (fold, folds) {
        fold->first_samples = first_samples;
        vec_each (instance, &fold->analyses)
            if (instance->analysis->begin)
                instance->analysis->begin(instance->state, fold);
    }
    return true;
}

void folds_end(fold_list *folds) {
    vec_each (fold, folds)
        vec_each (instance, &fold->analyses)
            if (instance->analysis->end)
                instance->analysis->end(instance->state, fold);
    free((void *)folds->at->first_samples);
}

void *fold_state(const struct fold *fold, const struct analysis *analysis) {
    vec_each (instance, &fold->analyses)
        if (instance->analysis == analysis)
            return instance->state;
    return NULL;
}
