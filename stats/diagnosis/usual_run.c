#include "stats/diagnosis/usual_run.h"

#include "stats/report/run_series.h"

enum { FEWEST_RUNS_TO_DROP_ONE = 3 };

static void keep_only_longest(struct usual_run *u, time_list *lengths) {
    int64_t longest = 0;
    vec_each (length, lengths)
        longest = MAX(longest, *length);
    lengths->len = 0;
    for (uint32_t run = 0; run < u->ledger->windows.len; run++) {
        if (u->roles[run] == RUN_IS_USUAL && window_length(u->ledger, run) == longest &&
            lengths->len == 0)
            vec_push(lengths, longest);
        else
            u->roles[run] = RUN_LEFT_OUT;
    }
}

static void assign_roles(struct usual_run *u) {
    const struct ledger *ledger = u->ledger;
    bool has_markers = u->origin->runs > 0 && !ledger->is_table;
    time_list lengths = {0};
    for (uint32_t run = 0; run < ledger->windows.len; run++)
        if (window_length(ledger, run) > 0 &&
            (!has_markers || origin_sample_of(u->origin, run + 1) != NO_SAMPLE)) {
            u->roles[run] = RUN_IS_USUAL;
            vec_push(&lengths, window_length(ledger, run));
        }
    if (origin_has_unlike_runs(u->origin))
        keep_only_longest(u, &lengths);
    struct run_series series = {.median = values_median(lengths.at, lengths.len)};
    for (uint32_t run = 0; run < ledger->windows.len; run++) {
        if (u->roles[run] == RUN_IS_USUAL &&
            run_is_outlier(&series, &(struct timed_run){.time = window_length(ledger, run)}))
            u->roles[run] = u->count[RUN_IS_USUAL] == 0 ? RUN_WARMS_UP : RUN_IS_SLOW;
        u->count[u->roles[run]]++;
    }
    vec_free(&lengths);
}

bool usual_run_find(struct usual_run *u, const struct ledger *ledger, const struct tally *tally) {
    *u = (struct usual_run){ledger, &tally->origins.at[ledger->origin],
                            mem_alloc(ledger->windows.len, sizeof *u->roles)};
    assign_roles(u);
    double runs = u->count[RUN_IS_USUAL], explained = 0, gaps = 0;
    for (uint32_t run = 0; run < ledger->windows.len; run++) {
        if (u->roles[run] != RUN_IS_USUAL)
            continue;
        u->length += (double)window_length(ledger, run) / runs;
        u->idle += run < ledger->idle.len ? (double)ledger->idle.at[run] / runs : 0;
        if (run > 0 && u->roles[run - 1] == RUN_IS_USUAL) {
            u->between +=
                (double)ledger->windows.at[run].from - (double)ledger->windows.at[run - 1].to;
            gaps++;
        }
    }
    u->between /= MAX(gaps, 1);
    vec_each (cost, &ledger->costs)
        explained += u->roles[cost->run] == RUN_IS_USUAL ? (double)cost->time / runs : 0;
    u->unexplained = MAX(u->length - explained, 0);
    return runs > 0;
}

void usual_run_free(struct usual_run *usual) {
    free(usual->roles);
}

static uint32_t number_of(struct tuples *index, const struct cost_key *key,
                          enum grouping grouping) {
    uint32_t tuple[4] = {grouping == BY_FAMILY ? key->family : key->kind};
    if (grouping == BY_SUBJECT)
        memcpy(tuple + 1, (uint32_t[]){key->subject_kind, key->subject, key->next_op},
               3 * sizeof *tuple);
    return tuples_number(index, tuple, ARRAY_LEN(tuple)) - 1;
}

/* Adds `time` to the sum that goes by `tuple`, and returns that. */
static double add_to(struct tuples *index, time_list *sums, const uint32_t *tuple, size_t width,
                     int64_t time) {
    int64_t *sum = vec_slot(sums, tuples_number(index, tuple, width));
    *sum += MIN(time, INT64_MAX - *sum);
    return (double)*sum;
}

static int largest_first(const void *left, const void *right) {
    const struct expense *a = left, *b = right;
    return a->mean != b->mean ? ORDER(b->mean, a->mean) : memcmp(&a->key, &b->key, sizeof a->key);
}

struct tallied {
    struct cost_key key;
    double usual, slow, worst_run;
    double largest_subject, largest_source;
    bool is_named;
};

expense_list usual_expenses(const struct usual_run *u, bit_set kinds, enum grouping grouping) {
    struct tuples groups = {0}, runs = {0}, subjects = {0}, sources = {0};
    time_list of_runs = {0}, of_subjects = {0}, of_sources = {0};
    VEC(struct tallied) all = {0};
    vec_each (cost, &u->ledger->costs) {
        enum run_role role = u->roles[cost->run];
        if (!set_has(kinds, cost->key.kind) || role < RUN_IS_USUAL)
            continue;
        const struct cost_key *key = &cost->key;
        uint32_t number = number_of(&groups, key, grouping);
        struct tallied *t = vec_slot(&all, number);
        if (!t->is_named)
            t->key = *key;
        t->is_named = true;
        if (role == RUN_IS_SLOW) {
            t->slow += (double)cost->time;
            continue;
        }
        t->usual += (double)cost->time;
        t->worst_run = MAX(t->worst_run,
                           add_to(&runs, &of_runs, (uint32_t[]){number, cost->run}, 2, cost->time));
        double subject =
            add_to(&subjects, &of_subjects, (uint32_t[]){number, key->subject, key->next_op}, 3,
                   key->subject != 0 ? cost->time : 0);
        double source = add_to(&sources, &of_sources,
                               (uint32_t[]){number, key->subject, key->source}, 3, cost->time);
        bool is_leader = key->subject == t->key.subject && key->next_op == t->key.next_op;
        if (is_leader ? source > t->largest_source : subject > t->largest_subject) {
            t->key = *key;
            t->largest_source = source;
        }
        t->largest_subject = MAX(t->largest_subject, subject);
    }
    expense_list expenses = {0};
    double count = u->count[RUN_IS_USUAL];
    vec_each (t, &all) {
        double mean = t->usual / count;
        vec_push(&expenses, (struct expense){t->key, mean,
                                             count >= FEWEST_RUNS_TO_DROP_ONE
                                                 ? (t->usual - t->worst_run) / (count - 1)
                                                 : mean,
                                             t->slow - mean * u->count[RUN_IS_SLOW]});
    }
    vec_sort(&expenses, largest_first);
    struct tuples *indexes[] = {&groups, &runs, &subjects, &sources};
    for (size_t i = 0; i < ARRAY_LEN(indexes); i++)
        tuples_free(indexes[i]);
    vec_free(&of_runs);
    vec_free(&of_subjects);
    vec_free(&of_sources);
    vec_free(&all);
    return expenses;
}

double usual_neighbours(const struct usual_run *u, const struct cost_key *key, uint32_t *chief) {
    struct tuples index = {0};
    time_list sums = {0};
    double all = 0, most = 0;
    vec_each (cost, &u->ledger->costs) {
        if (cost->key.neighbour == 0 || cost->key.subject != key->subject ||
            u->roles[cost->run] != RUN_IS_USUAL)
            continue;
        all += (double)cost->time;
        double sum = add_to(&index, &sums, &cost->key.neighbour, 1, cost->time);
        if (sum > most) {
            most = sum;
            *chief = cost->key.neighbour;
        }
    }
    tuples_free(&index);
    vec_free(&sums);
    return all / u->count[RUN_IS_USUAL];
}
