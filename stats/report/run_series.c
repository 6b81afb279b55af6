#include "stats/report/run_series.h"

#include "stats/series.h"

static const time_list *times_of(const struct origin *origin, enum run_clock clock) {
    if (clock == BY_HOST_TIME || (clock == IN_NO_OP && origin->run_lengths.len > 0))
        return &origin->host_times;
    bool has_windows = clock == BY_WINDOW && origin->window_lengths.len > 0;
    return has_windows ? &origin->window_lengths : &origin->run_lengths;
}

bool origins_know(const struct origin *origins, size_t count, enum run_clock clock) {
    for (const struct origin *origin = origins; origin < origins + count; origin++) {
        bool knows =
            clock == BY_WINDOW ? origin->window_lengths.len > 0 : times_of(origin, clock)->len > 0;
        if (!knows && origin_samples(origin) > 0)
            return false;
    }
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
        series->sum += (double)run->time;
        series->shortest = MIN(series->shortest, run->time);
        series->longest = MAX(series->longest, run->time);
    }
    series->median = values_median(times.at, times.len);
    vec_free(&times);
}

struct run_series run_series_by_clock(const struct origin *origins, size_t count,
                                      enum run_clock clock) {
    struct run_series series = {0};
    for (const struct origin *origin = origins; origin < origins + count; origin++) {
        const time_list *times = times_of(origin, clock);
        for (uint32_t run = 1; origin->part_of == 0 && run <= times->len; run++) {
            int64_t time =
                clock == IN_NO_OP ? origin_time_in_no_op(origin, run) : times->at[run - 1];
            if (origin_sample_of(origin, run) != NO_SAMPLE)
                vec_push(&series.runs, (struct timed_run){origin, run, time});
        }
    }
    summarise(&series);
    return series;
}

struct run_series run_series_of_samples(const struct origin *origins, size_t count,
                                        const int64_t *samples) {
    struct run_series series = {0};
    for (const struct origin *origin = origins; origin < origins + count; origin++)
        for (uint32_t run = 1; origin->part_of == 0 && run <= MAX(origin->runs, 1); run++)
            if (origin_sample_of(origin, run) != NO_SAMPLE)
                vec_push(&series.runs, (struct timed_run){origin, run, *samples++});
    summarise(&series);
    return series;
}

bool gap_as_row(struct sums *sums, const struct tally *tally, enum measure measure) {
    const origin_list *origins = &tally->origins;
    bool is_time_of_host = measure == MEASURE_SELF || measure == MEASURE_TOTAL;
    if (!is_time_of_host || !tally->scopes[SCOPE_HOST].has_spans ||
        !origins_know(origins->at, origins->len, IN_NO_OP))
        return false;
    struct run_series gaps = run_series_by_clock(origins->at, origins->len, IN_NO_OP);
    for (uint32_t run = 0; run < gaps.count; run++)
        samples_add(&sums_extras(sums)->samples,
                    (struct sample){run, measure, gaps.runs.at[run].time});
    run_series_free(&gaps);
    return true;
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
