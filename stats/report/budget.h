/* Limits that ops, or their sum, must keep. */
#pragma once

#include "stats/report/per_run.h"
#include "stats/report/report.h"
#include "trace/condition.h"

struct budget {
    struct regex *op; /* NULL for the sum of all ops */
    condition_list where;
    bit_set scopes; /* none for those that a report shows */
    const struct column *column;
    struct cell max;
    size_t selection; /* of the spans that meet its conditions; set by budgets_prepare_query() */
};

typedef VEC(struct budget) budget_list;

struct budget_entry {
    enum scope scope;
    struct label op; /* null for a sum */
    struct cell value;
    bool held; /* never for a null value */
};

struct budget_outcome {
    VEC(struct budget_entry) entries; /* one for each op that matches, or for each scope's sum */
    bool held;                        /* without entries, only if the limit is 0 */
};

/* Adds to a query by op its main selection, and one for each budget. */
bool budgets_prepare_query(budget_list *budgets, struct query *query, bool is_per_run,
                           struct error *err);
/* Those that any of them names. */
bit_set budgets_scopes(const budget_list *budgets);

/* `report` need only be added up. `usual_scopes` are for a budget that names none. The caller frees
 * the entries, which borrow from the tally. */
struct budget_outcome budget_check(const struct budget *budget, const struct report *report,
                                   const struct run_combiner *combiner, bit_set usual_scopes,
                                   struct error *err);

void budgets_free(budget_list *budgets);
