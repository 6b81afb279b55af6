#include "stats/diagnosis/ledger.h"

void ledger_charge(struct ledger *ledger, struct cost_key key, uint32_t run, int64_t time) {
    if (time <= 0)
        return;
    uint32_t tuple[] = {key.kind,   key.subject_kind, key.subject,   key.next_op,
                        key.source, key.family,       key.neighbour, run};
    struct cost *cost =
        vec_slot(&ledger->costs, tuples_number(&ledger->index, tuple, ARRAY_LEN(tuple)) - 1);
    *cost = (struct cost){key, run, cost->time + MIN(time, INT64_MAX - cost->time)};
}

void ledger_free(struct ledger *ledger) {
    vec_free(&ledger->windows);
    vec_free(&ledger->idle);
    vec_free(&ledger->costs);
    tuples_free(&ledger->index);
}
