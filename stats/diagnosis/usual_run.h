/* The usual run of one recording, and what each thing costs in it. */
#pragma once

#include "stats/diagnosis/costs.h"
#include "stats/tally.h"

enum run_role { RUN_LEFT_OUT, RUN_WARMS_UP, RUN_IS_USUAL, RUN_IS_SLOW, RUN_ROLE_COUNT };

struct usual_run {
    const struct ledger *ledger;
    const struct origin *origin;
    enum run_role *roles; /* by run, from 0 */
    uint32_t count[RUN_ROLE_COUNT];
    double length, idle, unexplained; /* means of the usual runs */
    double between;                   /* the mean time from one of those to the next */
};

/* False if no run is left. Call usual_run_free() either way. */
bool usual_run_find(struct usual_run *usual, const struct ledger *ledger,
                    const struct tally *tally);
void usual_run_free(struct usual_run *usual);

static inline int64_t window_length(const struct ledger *ledger, uint32_t run) {
    return ledger->windows.at[run].to - ledger->windows.at[run].from;
}

/* Some costs together. */
struct expense {
    struct cost_key key; /* of its largest part */
    double mean;         /* in a usual run */
    double steady_mean;  /* from three runs on, without its worst */
    double slow_excess;  /* what the slow runs together have beyond that */
};

typedef VEC(struct expense) expense_list;

/* Which costs go together. */
enum grouping { BY_KIND, BY_SUBJECT, BY_FAMILY };

/* The largest first. Costs of a kind outside the set `kinds` are left out. The caller frees them.
 */
expense_list usual_expenses(const struct usual_run *usual, bit_set kinds, enum grouping grouping);

/* Of the stretches that a function names: the mean time in which others ran, and the chief of
 * those. */
double usual_neighbours(const struct usual_run *usual, const struct cost_key *key, uint32_t *chief);
