#include "cli/why/diagnosis.h"

#include <math.h>

#include "stats/analyses/levels.h"
#include "stats/analyses/peak.h"

#define KEYS_OF_WHOLE_RUNS (RUN_KEYS | BIT(KEY_RANK) | BIT(KEY_FILE))

void diagnosis_prepare_query(struct query *query) {
    size_t first = query->selections.len;
    query_select(query, 0)->sampled = BIT(MEASURE_AT_PEAK);
    query_add(query, first, &peak_analysis, NULL);
    costs_add(query);
    collectives_add(query);
    levels_add(query, &(key_list){(enum key[]){KEY_OP, KEY_SOURCE}, 2},
               (struct level_settings){.looks_at_end = true});
    query->selections.at[first].filters.len = vec_last(&query->selections).filters.len = 0;
}

void diagnosis_prepare_for_faults(struct query *query) {
    size_t first = query->selections.len;
    diagnosis_prepare_query(query);
    for (size_t i = first; i < query->selections.len; i++)
        query->selections.at[i].skips_tables = true;
}

bool diagnosis_suits(const struct query *query) {
    return !query->under &&
           (conditions_keys(&query->filters) & ~(KEYS_OF_WHOLE_RUNS | BIT(KEY_OP))) == 0;
}

const char *diagnosis_printf(struct diagnosis *d, const char *format, ...) {
    struct buf text = {0};
    va_list args;
    va_start(args, format);
    buf_vprintf(&text, format, args);
    va_end(args);
    const char *kept = arena_copy(&d->arena, buf_str(&text)).at;
    vec_free(&text);
    return kept;
}

struct candidate {
    const struct ledger *ledger;
    double order;
};

static int in_order(const void *left, const void *right) {
    const struct candidate *a = left, *b = right;
    return a->order != b->order ? ORDER(a->order, b->order) : ORDER(a->ledger, b->ledger);
}

static bool is_wanted(struct diagnosis *d, const struct origin *origin, struct error *err) {
    const condition_list *filters = &d->settings->query.filters;
    struct str rank =
        origin->has_rank ? str_of(diagnosis_printf(d, "%lld", (long long)origin->rank)) : STR_NULL;
    return conditions_allow(filters, KEY_RANK, rank, err) &&
           conditions_allow(filters, KEY_FILE, str_of(origin->path), err);
}

/* Of a job's ranks, the one with the median communication, and of other recordings the median run.
 */
static const struct ledger *choose_ledger(struct diagnosis *d, struct error *err) {
    const ledger_list *ledgers = tally_state(d->tally, &costs_analysis);
    VEC(struct candidate) candidates = {0};
    bool has_timeline = false;
    vec_each (ledger, ledgers)
        has_timeline |= !ledger->is_table;
    vec_each (ledger, ledgers) {
        struct usual_run usual;
        if (usual_run_find(&usual, ledger, d->tally) && ledger->is_table != has_timeline &&
            is_wanted(d, usual.origin, err)) {
            expense_list talk = usual_expenses(&usual, BIT(COST_COMMUNICATION), BY_KIND);
            double communication = talk.len > 0 ? talk.at->mean : 0;
            vec_push(&candidates,
                     (struct candidate){ledger, d->has_job ? communication : usual.length});
            vec_free(&talk);
        }
        usual_run_free(&usual);
    }
    vec_sort(&candidates, in_order);
    d->recordings = candidates.len;
    const struct ledger *chosen =
        candidates.len > 0 ? candidates.at[candidates.len / 2].ledger : NULL;
    vec_free(&candidates);
    return chosen;
}

static bool is_one_job(const rank_list *ranks) {
    struct interner seen = {0};
    vec_each (record, ranks)
        intern(&seen, BYTES_OF(record->rank));
    bool are_distinct = intern_count(&seen) == ranks->len;
    intern_free(&seen);
    return ranks->len > 1 && are_distinct;
}

bool diagnosis_begin(struct diagnosis *d, struct work *work, struct tally *tally) {
    d->settings = work->settings;
    d->tally = tally;
    d->has_job = is_one_job(tally_state(tally, &collectives_analysis));
    if (d->has_job && !job_study(&d->job, work, tally))
        return false;
    const struct ledger *ledger = choose_ledger(d, work->err);
    return ledger && usual_run_find(&d->usual, ledger, tally);
}

void diagnosis_free(struct diagnosis *d) {
    job_free(&d->job);
    usual_run_free(&d->usual);
    vec_free(&d->findings);
    arena_free(&d->arena);
}

static const struct groups *groups_with_peak(const struct tally *tally) {
    const struct instance *instance = tally->analyses.at;
    while (instance->analysis != &peak_analysis ||
           tally->groups.at[instance->selection].by->len > 0)
        instance++;
    return &tally->groups.at[instance->selection];
}

double diagnosis_peak_percent(const struct diagnosis *d) {
    const struct usual_run *usual = &d->usual;
    const struct groups *groups = groups_with_peak(d->tally);
    uint32_t *first_samples = origins_first_samples(&d->tally->origins),
             first = first_samples[usual->ledger->origin];
    bool *is_usual = mem_alloc(d->tally->runs, sizeof *is_usual);
    for (uint32_t run = 0; !usual->ledger->is_table && run < usual->ledger->windows.len; run++)
        if (usual->roles[run] == RUN_IS_USUAL)
            is_usual[first +
                     origin_sample_of(usual->origin, usual->origin->runs > 0 ? run + 1 : 0)] = true;
    double picoseconds = 0;
    for (uint32_t group = 1; group <= groups_count(groups); group++) {
        const sample_list *samples = sums_samples(group_sums(groups, group));
        vec_each (sample, samples)
            picoseconds += is_usual[sample->run] ? (double)sample->value : 0;
    }
    free(is_usual);
    free(first_samples);
    return picoseconds > 0
               ? percent_of(picoseconds / 1000 / usual->count[RUN_IS_USUAL], usual->length)
               : NAN;
}

const char *diagnosis_device_noun(const struct diagnosis *d) {
    return str_starts(tally_text(d->tally, d->usual.ledger->device), "tpu") ? "TPU" : "GPU";
}
