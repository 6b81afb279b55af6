#include "stats/compare/drift.h"

#include <math.h>

enum { FEWEST_ANCHORS = 5 };

typedef VEC(double) real_list;

static int ascending(const void *a, const void *b) {
    return ORDER(*(const double *)a, *(const double *)b);
}

double median_of_known(const double *values, size_t count) {
    real_list known = {0};
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            vec_push(&known, values[i]);
    vec_sort(&known, ascending);
    double median =
        known.len > 0 ? (known.at[(known.len - 1) / 2] + known.at[known.len / 2]) / 2 : 0;
    vec_free(&known);
    return median;
}

double ranked_value(const double *values, size_t count, size_t rank) {
    real_list sorted = {0};
    vec_append(&sorted, values, count);
    vec_sort(&sorted, ascending);
    double value = sorted.at[rank];
    vec_free(&sorted);
    return value;
}

/* Over the files that its first `key_count` keys allow. */
static double *values_of(const struct repeated_table *table, uint32_t group, size_t key_count) {
    const struct tally *tally = table->row_runs->tally;
    return repeats_values(table->repeats, tally_sums(tally, group), table->metric,
                          row_runs_files(table->row_runs, tally_keys(tally, group), key_count));
}

void add_group_values(double *sums, const struct repeated_table *table, uint32_t group) {
    double *values =
        values_of(table, group, 0); /* of all files, so that a job's sum is their mean */
    for (size_t i = 0; i < repeats_total(table->repeats); i++)
        sums[i] += values[i];
    free(values);
}

static bool is_in_every_repeat(const double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (isnan(values[i]) || values[i] <= 0)
            return false;
    return true;
}

/* If the group is large and always there, adds its ratio to the list of each repeat. */
static void add_ratios(real_list *ratios, const struct repeated_table *table, uint32_t group,
                       double total) {
    size_t count = repeats_total(table->repeats);
    double *values = values_of(table, group, table->key_count);
    double usual =
        is_in_every_repeat(values, count) ? median_of_known(values, table->usual_repeats) : 0;
    if (usual > 0 && usual >= LARGE_ROW * total)
        for (size_t i = 0; i < count; i++)
            vec_push(&ratios[i], values[i] / usual);
    free(values);
}

struct drift drift_of(const struct repeated_table *table, const bool *is_unfit) {
    const struct tally *tally = table->row_runs->tally;
    size_t count = repeats_total(table->repeats);
    struct drift drift = {.sums = mem_alloc(count, sizeof(double)),
                          .factors = mem_alloc(count, sizeof(double))};
    for (uint32_t group = 1; group <= tally_group_count(tally); group++)
        if (tally_scope(tally, group) == table->scope)
            add_group_values(drift.sums, table, group);
    drift.total = median_of_known(drift.sums, table->usual_repeats);
    real_list *ratios = mem_alloc(count, sizeof *ratios);
    for (uint32_t group = 1; group <= tally_group_count(tally); group++)
        if (tally_scope(tally, group) == table->scope && !(is_unfit && is_unfit[group]))
            add_ratios(ratios, table, group, drift.total);
    for (size_t i = 0; i < count; i++) {
        drift.is_known = ratios[i].len >= FEWEST_ANCHORS;
        drift.factors[i] = drift.is_known ? median_of_known(ratios[i].at, ratios[i].len) : 1;
        vec_free(&ratios[i]);
    }
    free(ratios);
    return drift;
}

void drift_free(struct drift *drift) {
    free(drift->sums);
    free(drift->factors);
}
