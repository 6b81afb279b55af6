#include <math.h>

#include "stats/compare/mann_whitney.h"
#include "stats/series.h"
#include "stats/sums.h"
#include "tests/unit.h"

static int ascending(const void *a, const void *b) {
    return ORDER(*(const int64_t *)a, *(const int64_t *)b);
}

START_TEST(percentiles_are_by_nearest_rank) {
    uint64_t seed = 3;
    int64_t values[200], sorted[200];
    for (size_t count = 1; count <= ARRAY_LEN(values); count++) {
        for (size_t i = 0; i < count; i++)
            sorted[i] = values[i] = (int64_t)random_below(&seed, count % 2 ? 5 : 1000);
        qsort(sorted, count, sizeof *sorted, ascending);
        for (unsigned percent = 1; percent <= 100; percent += 7)
            ck_assert_int_eq(values_percentile(values, count, percent * ONE_PERCENT),
                             sorted[(size_t)ceil((double)(count * percent) / 100) - 1]);
    }
}
END_TEST

START_TEST(runs_combine_four_ways) {
    int64_t values[] = {100, 1, 2, 4, 9, 0};
    struct series all = {values, 6}, with_zeros = {values, 6, .zeros = 2};
    ck_assert_double_eq_tol(series_mean(all), 116.0 / 6, 1e-12);
    ck_assert_double_eq(series_median(all), 3);
    ck_assert_double_eq(series_inner_mean(all), 4);
    ck_assert_double_eq(series_mean(with_zeros), 14.5);
    ck_assert_double_eq(series_median(with_zeros), 1.5);
    ck_assert_double_eq(series_inner_mean(with_zeros), 1.75);
    ck_assert_double_eq(series_least((struct series){values + 2, 4}), 2);
    ck_assert_double_eq(series_least((struct series){values + 2, 4, .zeros = 1}), 0);
}
END_TEST

START_TEST(the_deviation_of_long_spans_is_exact) {
    struct sums sums = {0};
    for (int64_t i = -1; i <= 1; i++) {
        sums_add_span(&sums, INT64_C(1000000000000000000) + i, 0);
        sums_add_square(&sums, INT64_C(1000000000000000000) + i);
    }
    ck_assert_double_eq(sums_deviation(&sums), 1);
    sums_free(&sums);
}
END_TEST

/* Leaves the zeros among `values` only counted. */
static struct series sparse(int64_t *values, size_t count) {
    qsort(values, count, sizeof *values, ascending);
    size_t zeros = 0;
    while (zeros < count && values[zeros] == 0)
        zeros++;
    return (struct series){values + zeros, count - zeros, zeros};
}

static double p_of(int64_t *a, size_t a_count, int64_t *b, size_t b_count) {
    struct mann_whitney test = {0};
    mann_whitney_p(&test, (struct series){b, b_count},
                   (struct series){a, a_count}); /* fills its memo */
    double p = mann_whitney_p(&test, sparse(a, a_count), sparse(b, b_count));
    mann_whitney_free(&test);
    return p;
}

/* Twice the mid-rank sum of the values that `chosen` has a bit for. */
static int rank_sum(const int64_t *values, unsigned count, unsigned chosen) {
    int sum = 0;
    for (unsigned i = 0; i < count; i++)
        for (unsigned j = 0; j < count && chosen >> i & 1; j++)
            sum += 2 * (values[j] < values[i]) + (values[j] == values[i]);
    return sum;
}

START_TEST(the_exact_test_agrees_with_trying_every_split) {
    uint64_t seed = (uint64_t)_i;
    unsigned a = 1 + (unsigned)random_below(&seed, 7),
             count = a + 1 + (unsigned)random_below(&seed, 7);
    int64_t values[14];
    for (unsigned i = 0; i < count; i++)
        values[i] = (int64_t)random_below(&seed, 6) + (i < a ? 0 : 2);
    int observed = rank_sum(values, count, (1U << a) - 1);
    double below = 0, above = 0, all = 0;
    for (unsigned chosen = 0; chosen < 1U << count; chosen++)
        if ((unsigned)__builtin_popcount(chosen) == a) {
            below += rank_sum(values, count, chosen) <= observed;
            above += rank_sum(values, count, chosen) >= observed;
            all++;
        }
    ck_assert_double_eq_tol(p_of(values, a, values + a, count - a),
                            fmin(2 * fmin(below, above) / all, 1), 1e-12);
}
END_TEST

START_TEST(many_runs_use_the_normal_approximation) {
    int64_t a[30], b[30];
    for (int64_t i = 0; i < 30; i++) {
        a[i] = i;
        b[i] = i + 10;
    }
    /* U is 200 against a mean of 450, and there are 20 ties of two. */
    double z = 249.5 / sqrt(30.0 * 30 / 12 * (61 - 20.0 * 6 / (60 * 59)));
    ck_assert_double_eq_tol(p_of(a, 30, b, 30), erfc(z / sqrt(2)), 1e-12);
    ck_assert_double_eq(p_of(a, 30, a, 30), 1);
}
END_TEST

START_TEST(the_bounds_are_those_of_the_tables) {
    /* The critical values of U for a one-sided test at 5%. */
    ck_assert_uint_eq(shift_bound_index(3, 3, 0.05), 0);
    ck_assert_uint_eq(shift_bound_index(5, 5, 0.05), 4);
    ck_assert_uint_eq(shift_bound_index(4, 9, 0.05), 6);
    ck_assert_uint_eq(shift_bound_index(10, 10, 0.05), 27);
    ck_assert_uint_eq(shift_bound_index(20, 20, 0.05), 138);
    ck_assert_uint_eq(shift_bound_index(30, 30, 0.05), 338);
    int64_t base[] = {1, 5, 20}, new[] = {4, 10};
    const int64_t differences[] = {-16, -10, -1, 3, 5, 9};
    for (size_t i = 0; i < ARRAY_LEN(differences); i++)
        ck_assert_int_eq(ranked_difference((struct series){base, 3}, (struct series){new, 2}, i),
                         differences[i]);
}
END_TEST

void add_statistics_tests(TCase *tests) {
    tcase_add_test(tests, percentiles_are_by_nearest_rank);
    tcase_add_test(tests, runs_combine_four_ways);
    tcase_add_test(tests, the_deviation_of_long_spans_is_exact);
    tcase_add_loop_test(tests, the_exact_test_agrees_with_trying_every_split, 0, 12);
    tcase_add_test(tests, many_runs_use_the_normal_approximation);
    tcase_add_test(tests, the_bounds_are_those_of_the_tables);
}
