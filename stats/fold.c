#include "stats/fold.h"

#include <inttypes.h>

bool fold_apply_warmup(const struct query *query, struct origin *origin, struct error *err) {
    if (query->warmup == 0)
        return true;
    if (origin->runs == 0)
        return error_set(err, "--warmup needs runs, and nothing here marks them; in a trace, name "
                              "the span of one run with --run-marker");
    if (query->warmup >= origin->runs)
        return error_set(err, "--warmup %" PRIu32 " leaves no run, as the file has only %" PRIu32,
                         query->warmup, origin->runs);
    origin->warmup = MAX(origin->warmup, query->warmup);
    return origin_samples(origin) > 0 ||
           error_set(err, "--warmup %" PRIu32 " leaves only runs that have no times",
                     query->warmup);
}

void folds_begin(const fold_list *folds) {
    vec_each (fold, folds)
        vec_each (instance, &fold->analyses)
            if (instance->analysis->begin)
                instance->analysis->begin(instance->state, fold);
}

void folds_end(const fold_list *folds) {
    vec_each (fold, folds)
        vec_each (instance, &fold->analyses)
            if (instance->analysis->end)
                instance->analysis->end(instance->state, fold);
}

void *fold_state(const struct fold *fold, const struct analysis *analysis) {
    vec_each (instance, &fold->analyses)
        if (instance->analysis == analysis)
            return instance->state;
    return NULL;
}
