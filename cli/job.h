/* The ranks of one job, from their first reading to the causes of their lateness. */
#pragma once

#include "cli/work.h"
#include "stats/ranks/causes.h"

/* Starts zeroed. */
struct job {
    struct matching matching;
    struct lateness lateness;
    struct causes causes;
    struct query second_query;
    struct tally second_tally; /* has the strings of the causes */
};

/* `tally` comes from a query with collectives_add(), and has two ranks or more. Call job_free()
 * whatever this returns. */
bool job_study(struct job *job, struct work *work, struct tally *tally);
void job_free(struct job *job);

/* The op that most explains why a rank was late, or STR_NULL. */
struct str job_first_cause(const struct job *job, uint32_t rank);
