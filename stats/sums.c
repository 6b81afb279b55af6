#include "stats/sums.h"

#include <math.h>
#include <string.h>

static void merge_measure(struct sums *sums, enum measure measure, int64_t value) {
    int64_t *mine = sums_slot(sums, measure);
    if (!set_has(sums->known, measure))
        *mine = value;
    else if (measure_infos[measure].merges == BY_LEAST)
        *mine = MIN(*mine, value);
    else if (measure_infos[measure].merges == BY_GREATEST)
        *mine = MAX(*mine, value);
    else
        sums_add(sums, measure, value);
    sums->known |= (uint32_t)BIT(measure);
}

void sums_add_summary(struct sums *sums, const struct measures *measures) {
    for (enum measure m = 0; m < MEASURE_COUNT; m++) {
        if (set_has(measures->known, m))
            merge_measure(sums, m, measures->value[m]);
        else if (measure_infos[m].of_every_call)
            sums_lack(sums, BIT(m));
    }
    sums->has_summaries = true;
}

void sums_merge_without_durations(struct sums *into, const struct sums *from, uint32_t first_run) {
    for (bit_set rest = from->known; rest != 0;) {
        enum measure measure = set_take(&rest);
        merge_measure(into, measure, sums_value(from, measure));
    }
    into->incomplete |= from->incomplete;
    into->has_summaries |= from->has_summaries;
    into->overflowed |= from->overflowed;
    if (!from->extras)
        return;
    sums_extras(into)->squares += from->extras->squares;
    for (size_t i = 0; i < from->extras->samples.len; i++) {
        struct sample sample = from->extras->samples.at[i];
        sample.run += first_run;
        samples_add(&into->extras->samples, sample);
    }
}

void sums_merge(struct sums *into, const struct sums *from, uint32_t first_run) {
    sums_merge_without_durations(into, from, first_run);
    if (!from->extras || from->extras->durations.len == 0)
        return;
    duration_list *durations = &sums_extras(into)->durations;
    vec_append(durations, from->extras->durations.at, from->extras->durations.len);
}

void sums_free(struct sums *sums) {
    if (sums->extras) {
        vec_free(&sums->extras->durations);
        vec_free(&sums->extras->samples);
        free(sums->extras->unusual);
    }
    free(sums->extras);

    *sums = (struct sums){0};
}

const sample_list *sums_samples(struct sums *sums) {
    sample_list *samples = &sums_extras(sums)->samples;
    samples_settle(samples);
    return samples;
}

double sums_deviation(const struct sums *sums) {
    assert(!sums->has_summaries && sums->usual[MEASURE_CALLS] >= 2);
    /* Squares about the whole part of the mean are exact; only the last step is rounded. */
    uint64_t count = (uint64_t)sums->usual[MEASURE_CALLS];
    uint64_t total = (uint64_t)sums->usual[MEASURE_TOTAL];
    uint64_t whole = total / count, rest = total % count;
    uint128 spread = sums->extras->squares - (uint128)whole * ((uint128)total + rest);
    return sqrt(((double)spread - (double)rest * (double)rest / (double)count) /
                (double)(count - 1));
}
