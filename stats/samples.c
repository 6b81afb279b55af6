#include "stats/samples.h"

const struct run_combiner run_combiners[] = {
    {"mean", series_mean},
    {"median", series_median},
    {"quartile", series_inner_mean},
    {"min", series_least},
    {0},
};

void samples_add(sample_list *samples, struct sample sample) {
    for (size_t i = samples->len; i-- > 0 && samples->at[i].run == sample.run;)
        if (samples->at[i].measure == sample.measure) {
            samples->at[i].value =
                (int64_t)((uint64_t)samples->at[i].value + (uint64_t)sample.value);
            return;
        }
    vec_push(samples, sample);
}

static inline bool is_of_earlier_run(const struct sample *a, const struct sample *b) {
    return a->run < b->run;
}

#define SORT_ITEM struct sample
#define SORT_PRECEDES is_of_earlier_run
#include "base/merge_sort.h"

void samples_settle(sample_list *samples) {
    size_t count = samples->len;
    merge_sort(samples->at, count);
    samples->len = 0;
    for (size_t i = 0; i < count; i++)
        samples_add(samples, samples->at[i]);
}

double samples_combine(sample_list *samples, unsigned measure, uint32_t runs,
                       const struct run_combiner *combiner) {
    samples_settle(samples);
    VEC(int64_t) values = {0};
    vec_each (sample, samples)
        if (sample->measure == measure)
            vec_push(&values, sample->value);
    double figure =
        combiner->combine((struct series){values.at, values.len, runs - MIN(values.len, runs)});
    vec_free(&values);
    return figure;
}
