/* A trace on its way into a tally, as one selection and its analyses see it. */
#pragma once

#include "stats/grouper.h"
#include "stats/timeline/walk.h"

struct fold {
    const struct trace *trace;
    const struct query *query;
    struct tally *tally;           /* its origins are those of the trace, with their runs */
    const struct walk *walk;       /* NULL for a ready-made table */
    const uint32_t *first_samples; /* by origin */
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

/* Applies the query's warm-up and its filters on runs to the origins, and begins the analyses.
 * Fails if the warm-up leaves an origin no run; else call folds_end(). */
bool folds_begin(fold_list *folds);
void folds_end(fold_list *folds);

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

/* The recording that the spans of a site belong to. */
static inline struct origin *fold_origin(const struct fold *fold, uint32_t site) {
    return &fold->tally->origins.at[runs_recording(&fold->walk->runs, site)];
}

/* Which of the runs that count the `index`th span of a slice is in. NO_SAMPLE if none, or if the
 * selection samples nothing. */
static inline uint32_t fold_sample_of(const struct fold *fold, const struct slice *slice,
                                      size_t index) {
    if (fold->grouper.selection->sampled == 0)
        return NO_SAMPLE;
    uint32_t recording = runs_recording(&fold->walk->runs, slice->spans[index].site);
    uint32_t sample = origin_sample_of(&fold->tally->origins.at[recording],
                                       slice->contexts[index].of[CONTEXT_RUN]);
    return sample != NO_SAMPLE ? fold->first_samples[recording] + sample : NO_SAMPLE;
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
                 (struct sample){fold_sample_of(fold, slice, index), measure, amount});
}
