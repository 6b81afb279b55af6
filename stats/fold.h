/* A trace on its way into a tally, as one selection and its analyses see it. */
#pragma once

#include "stats/grouper.h"
#include "stats/timeline/walk.h"

struct fold {
    const struct trace *trace;
    const struct query *query;
    struct tally *tally;     /* its origins are those of the trace, with their runs */
    const struct walk *walk; /* NULL for a ready-made table */
    struct grouper grouper;
    instance_list analyses; /* of this selection; their states are the tally's */
};
typedef VEC(struct fold) fold_list;

/* A selected row of a ready-made table. */
struct placed_row {
    const struct site *site;
    struct measures measures;
    uint32_t group, sample;
};

/* Sets the origin's warm-up from the query. Fails if that leaves it no run. */
bool fold_apply_warmup(const struct query *query, struct origin *origin, struct error *err);
void folds_begin(const fold_list *folds);
void folds_end(const fold_list *folds);

/* Of another analysis of the same selection. */
void *fold_state(const struct fold *fold, const struct analysis *analysis);

/* Whether it starts between --from and --to. */
static inline bool fold_is_in_window(const struct fold *fold, const struct span *span) {
    const struct query *query = fold->query;
    int64_t since_first = span->start - fold->walk->first_start;
    if (query->has_from && since_first < query->from)
        return false;
    return !query->has_to || since_first < query->to;
}

static inline struct sums *fold_sums(const struct fold *fold, uint32_t group) {
    return group_sums(fold->grouper.groups, group);
}

/* Which of the runs that count a span is in; NO_SAMPLE if none, or if the query samples nothing. */
static inline uint32_t fold_sample_of(const struct fold *fold, const struct context *context) {
    if (fold->grouper.selection->sampled == 0)
        return NO_SAMPLE;
    return origin_sample_of(fold->tally->origins.at, context->of[CONTEXT_RUN]);
}

/* Notes an amount for one run, if the query samples that measure. */
static inline void fold_sample(const struct fold *fold, uint32_t group, struct sample amount) {
    if (amount.run != NO_SAMPLE && set_has(fold->grouper.selection->sampled, amount.measure))
        samples_add(&sums_extras(fold_sums(fold, group))->samples, amount);
}

/* The same, and it adds the amount to the group. */
static inline void fold_add(const struct fold *fold, uint32_t group, struct sample amount) {
    sums_add(fold_sums(fold, group), amount.measure, amount.value);
    fold_sample(fold, group, amount);
}

/* The same, for the `index`th span of a slice if it is selected. */
static inline void fold_add_to_span(const struct fold *fold, const struct slice *slice,
                                    const uint32_t *groups, size_t index, enum measure measure,
                                    int64_t amount) {
    if (groups[index] != 0)
        fold_add(fold, groups[index],
                 (struct sample){fold_sample_of(fold, &slice->contexts[index]), measure, amount});
}
