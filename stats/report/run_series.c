#include "stats/report/run_series.h"

#include "stats/series.h"

bool origins_have_wall_times(const struct origin *origins, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (origins[i].run_lengths.len == 0)
            return false;
    return true;
}

static void summarise(struct run_series *series) {
    series->count = series->runs.len;
    if (series->count == 0)
        return;
    VEC(int64_t) times = {0};
    series->shortest = series->longest = series->runs.at[0].time;
    vec_each (run, &series->runs) {
        vec_push(&times, run->time);
        series->shortest = MIN(series->shortest, run->time);
        series->longest = MAX(series->longest, run->time);
    }
    series->median = values_median(times.at, times.len);
    vec_free(&times);
}

struct run_series run_series_by_clock(const struct origin *origins, size_t count) {
    struct run_series series = {0};
    for (const struct origin *origin = origins; origin < origins + count; origin++)
        for (uint32_t i = 0; i < origin->run_lengths.len; i++)
            if (origin_sample_of(origin, i + 1) != NO_SAMPLE)
                vec_push(&series.runs,
                         (struct timed_run){origin, i + 1, origin->run_lengths.at[i]});
    summarise(&series);
    return series;
}

struct run_series run_series_of_samples(const struct origin *origins, size_t count,
                                        const int64_t *samples) {
    struct run_series series = {0};
    for (const struct origin *origin = origins; origin < origins + count; origin++)
        for (uint32_t run = 1; run <= MAX(origin->runs, 1); run++)
            if (origin_sample_of(origin, run) != NO_SAMPLE)
                vec_push(&series.runs, (struct timed_run){origin, run, *samples++});
    summarise(&series);
    return series;
}

void run_series_thin(struct run_series *series, size_t step) {
    struct timed_run *runs = series->runs.at;
    size_t kept = 0;
    for (size_t i = 0; i < series->runs.len; i++) {
        if (i % step == 0)
            runs[kept++] = runs[i];
        else if (runs[i].time > runs[kept - 1].time)
            runs[kept - 1] = runs[i];
    }
    series->runs.len = kept;
}

void run_series_free(struct run_series *series) {
    vec_free(&series->runs);
}
