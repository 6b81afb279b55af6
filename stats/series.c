#include "stats/series.h"

#include "base/vec.h"

#define SORT_NUMBER int64_t
#include "base/partial_sort.h"

static int ascending(const void *a, const void *b) {
    return ORDER(*(const int64_t *)a, *(const int64_t *)b);
}

void series_sort(struct series series) {
    if (series.count > 1)
        qsort(series.values, series.count, sizeof *series.values, ascending);
}

/* Of those that a sort would put at [from, to). */
static double mean_of_ranks(struct series series, size_t from, size_t to) {
    if (series_length(series) == 0)
        return 0;
    series_sort(series);
    long double sum = 0;
    for (size_t i = 0; i < series.count; i++) {
        size_t rank = series.values[i] < 0 ? i : i + series.zeros;
        if (rank >= from && rank < to)
            sum += (long double)series.values[i];
    }
    return (double)(sum / (long double)(to - from));
}

static double trimmed_mean(struct series series, size_t trim) {
    return mean_of_ranks(series, trim, series_length(series) - trim);
}

double series_least(struct series series) {
    return mean_of_ranks(series, 0, 1);
}

double series_mean(struct series series) {
    return trimmed_mean(series, 0);
}

double series_median(struct series series) {
    return trimmed_mean(series, (series_length(series) - 1) / 2);
}

double series_inner_mean(struct series series) {
    return trimmed_mean(series, series_length(series) / 4);
}

int64_t values_percentile(int64_t *values, size_t count, unsigned millionths) {
    assert(count > 0);
    const uint64_t whole = 100 * (uint64_t)ONE_PERCENT;
    size_t rank = (size_t)MAX(((uint64_t)count * millionths + whole - 1) / whole, 1);
    partial_sort(values, count, rank - 1, rank);
    return values[rank - 1];
}
