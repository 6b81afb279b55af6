#include "stats/compare/mann_whitney.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

enum { MAX_EXACT = 25 };

static bool is_exact(size_t a_count, size_t b_count) {
    return a_count <= MAX_EXACT && b_count <= MAX_EXACT;
}

/* Ranks are doubled, so that the mid-ranks of ties are whole numbers. */
struct ranking {
    double a_sum;
    double ties; /* the sum of t^3 - t over groups of t equal values */
};

/* Takes the values that equal `value` off the front of a sorted series. Returns how many. */
static size_t take_equal(struct series *series, int64_t value) {
    size_t before = series_length(*series);
    if (value == 0)
        series->zeros = 0;
    for (; series->count > 0 && *series->values == value; series->count--)
        series->values++;
    return before - series_length(*series);
}

static int64_t front_of(struct series series) {
    if (series.zeros > 0)
        return 0;
    return series.count > 0 ? *series.values : INT64_MAX;
}

/* Also lists the ranks of both together, if the test will be exact. */
static struct ranking rank(struct mann_whitney *test, struct series a, struct series b) {
    bool lists_ranks = is_exact(series_length(a), series_length(b));
    series_sort(a);
    series_sort(b);
    struct ranking ranking = {0};
    test->ranks.len = 0;
    for (size_t below = 0; series_length(a) + series_length(b) > 0;) {
        int64_t value = MIN(front_of(a), front_of(b));
        size_t in_a = take_equal(&a, value), tied = in_a + take_equal(&b, value);
        size_t mid_rank = 2 * below + tied + 1;
        ranking.a_sum += (double)mid_rank * (double)in_a;
        ranking.ties += pow((double)tied, 3) - (double)tied;
        below += tied;
        while (lists_ranks && test->ranks.len < below)
            vec_push(&test->ranks, mid_rank);
    }
    return ranking;
}

static size_t sum_limit(size_t count) {
    return count * (count + 1) + 1;
}

/* The ways in which `chosen` of the ranks reach each sum. A double holds them exactly. */
static double *count_ways(const size_t *ranks, size_t count, size_t chosen) {
    size_t width = sum_limit(count), reached = 0;
    double *ways = mem_alloc((chosen + 1) * width, sizeof *ways);
    ways[0] = 1;
    for (size_t i = 0; i < count; i++) {
        size_t next = ranks[i];
        for (size_t taken = MIN(i + 1, chosen); taken > 0; taken--) {
            double *with = ways + taken * width + next, *without = ways + (taken - 1) * width;
            for (size_t sum = taken * (taken - 1); sum <= MIN(reached, (taken - 1) * next); sum++)
                with[sum] += without[sum];
        }
        reached += next;
    }
    return memmove(ways, ways + chosen * width, width * sizeof *ways);
}

static const double *ways_of(struct mann_whitney *test, size_t chosen) {
    size_t count = test->ranks.len;
    bool has_same_size =
        test->ways && test->known_count == chosen && test->known_ranks.len == count;
    if (has_same_size && memcmp(test->ranks.at, test->known_ranks.at, count * sizeof(size_t)) == 0)
        return test->ways;
    free(test->ways);
    test->ways = count_ways(test->ranks.at, count, chosen);
    test->known_count = chosen;
    test->known_ranks.len = 0;
    vec_append(&test->known_ranks, test->ranks.at, count);
    return test->ways;
}

static double exact_p(struct mann_whitney *test, size_t a_count, size_t a_sum) {
    const double *ways = ways_of(test, a_count);
    double below = 0, above = 0;
    for (size_t sum = 0; sum < sum_limit(test->ranks.len); sum++) {
        below += sum <= a_sum ? ways[sum] : 0;
        above += sum >= a_sum ? ways[sum] : 0;
    }
    return 2 * fmin(below, above) / (below + above - ways[a_sum]);
}

static double normal_p(struct ranking ranking, double a_count, double b_count) {
    double all = a_count + b_count;
    double distance = fabs(ranking.a_sum - a_count * (all + 1)) / 2 - 0.5;
    double variance = a_count * b_count / 12 * (all + 1 - ranking.ties / (all * (all - 1)));
    return distance > 0 && variance > 0 ? erfc(distance / sqrt(2 * variance)) : 1;
}

double mann_whitney_p(struct mann_whitney *test, struct series a, struct series b) {
    size_t a_count = series_length(a), b_count = series_length(b);
    if (a_count == 0 || b_count == 0)
        return 1;
    struct ranking ranking = rank(test, a, b);
    if (is_exact(a_count, b_count))
        return fmin(exact_p(test, a_count, (size_t)ranking.a_sum), 1);
    return fmin(normal_p(ranking, (double)a_count, (double)b_count), 1);
}

void mann_whitney_free(struct mann_whitney *test) {
    vec_free(&test->ranks);
    vec_free(&test->known_ranks);
    free(test->ways);
}

/* The counts of orderings by U are the coefficients of a Gaussian binomial. */
static size_t exact_bound_index(size_t a_count, size_t b_count, double alpha) {
    double ways[MAX_EXACT * MAX_EXACT + 1] = {1}, all = 0;
    size_t pairs = a_count * b_count;
    for (size_t i = 1; i <= a_count; i++) {
        for (size_t u = pairs; u >= b_count + i; u--)
            ways[u] -= ways[u - b_count - i];
        for (size_t u = i; u <= pairs; u++)
            ways[u] += ways[u - i];
    }
    for (size_t u = 0; u <= pairs; u++)
        all += ways[u];
    size_t index = 0;
    double tail = ways[0];
    while (2 * (index + 1) < pairs && (tail + ways[index + 1]) / all <= alpha)
        tail += ways[++index];
    return index;
}

static size_t normal_bound_index(double a_count, double b_count, double alpha) {
    double mean = a_count * b_count / 2, deviation = sqrt(mean * (a_count + b_count + 1) / 6);
    size_t low = 0, high = (size_t)(mean - 0.5);
    while (low < high) {
        size_t middle = high - (high - low) / 2;
        if (erfc((mean - (double)middle - 0.5) / deviation / M_SQRT2) / 2 <= alpha)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

size_t shift_bound_index(size_t a_count, size_t b_count, double alpha) {
    assert(a_count > 0 && b_count > 0);
    return is_exact(a_count, b_count) ? exact_bound_index(a_count, b_count, alpha)
                                      : normal_bound_index((double)a_count, (double)b_count, alpha);
}

static size_t differences_up_to(struct series a, struct series b, int64_t limit) {
    size_t pairs = 0, in_b = 0;
    for (size_t i = 0; i < a.count; i++) {
        while (in_b < b.count && b.values[in_b] - a.values[i] <= limit)
            in_b++;
        pairs += in_b;
    }
    return pairs;
}

/* It bisects the values, so that the pairs are never listed. */
int64_t ranked_difference(struct series a, struct series b, size_t index) {
    assert(index < a.count * b.count);
    int64_t low = b.values[0] - a.values[a.count - 1], high = b.values[b.count - 1] - a.values[0];
    while (low < high) {
        int64_t middle = low + (high - low) / 2;
        if (differences_up_to(a, b, middle) > index)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}
