/* Folds one trace into a tally of its own. */
#pragma once

#include "stats/grouper.h"

/* Takes what it needs of `trace`, which is then only fit to be freed. `tally` starts zeroed.
 * On failure the trace's error is set. */
bool fold_trace(struct trace *trace, const struct query *query, struct tally *tally);

/* The two ways of doing that, for a trace of spans and for a table. */
void fold_spans(struct trace *trace, struct grouper *grouper);
void fold_summaries(struct trace *trace, struct grouper *grouper);

static inline bool query_has_scope(const struct query *query, enum scope scope) {
    return query->scopes == 0 || query->scopes & BIT(scope);
}

/* Whether a span in `run`, which may be 0, is selected as far as runs go. */
static inline bool run_is_selected(const struct query *query, const struct origin *origin,
                                   uint32_t run) {
    return run > origin->warmup ||
           (origin->warmup == 0 && (origin->runs == 0 || !query->only_in_runs));
}

/* Which of the origin's counted runs that is, from 0. False if it is outside them. */
static inline bool run_as_sample(const struct origin *origin, uint32_t run, uint32_t *out) {
    *out = origin->runs > 0 ? run - origin->warmup - 1 : 0;
    return origin->runs == 0 || run > origin->warmup;
}

/* Sets the origin's warm-up from the query. Fails if that leaves it no run. */
bool apply_warmup(const struct query *query, struct origin *origin, struct error *err);
