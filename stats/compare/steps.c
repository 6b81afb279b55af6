/* It fits constant stretches to the series, and charges a price for each. */
#include "stats/compare/steps.h"

#include <math.h>

#include "stats/compare/drift.h"

/* These were set on real recordings, and held on later ones. A stretch costs so many times the
 * noise, and a share of the sum. A step must exceed a share of the sum, or so many times the noise.
 */
enum { PRICE_IF_DIVIDED = 3, PRICE_IF_RAW = 12, CLEAR_OF_NOISE = 5, COST_OF_BELOW = 3 };
static const double price_share = 0.04, margin_share = 0.03;

/* Times in ascending order. Noise only adds time, so their level is the lower quartile. */
struct stretch {
    double *sorted;
    size_t count;
    double sum, sum_below; /* of all, and of those before the level */
};

static size_t level_index(size_t count) {
    return count > 0 ? (count - 1) / 4 : 0;
}

static void stretch_add(struct stretch *s, double time) {
    size_t place = 0, level = level_index(s->count);
    /* Noise would defeat the prediction of a branch here. Without one, 1,000 nights take 13% less.
     */
    for (size_t left = s->count; left > 0; left /= 2)
        place += (size_t)(s->sorted[place + (left - 1) / 2] < time) * ((left + 1) / 2);
    memmove(s->sorted + place + 1, s->sorted + place, (s->count++ - place) * sizeof time);
    s->sorted[place] = time;
    s->sum += time;
    if (place < level)
        s->sum_below += time - s->sorted[level];
    if (level_index(s->count) > level)
        s->sum_below += s->sorted[level];
}

static double stretch_cost(const struct stretch *s) {
    size_t index = level_index(s->count);
    double level = s->sorted[index];
    double above = s->sum - s->sum_below - level * (double)(s->count - index);
    return above + COST_OF_BELOW * (level * (double)index - s->sum_below);
}

/* For each end, where the last of the cheapest stretches up to there starts. The caller frees them.
 */
static size_t *cheapest_starts(const double *times, size_t count, double price) {
    size_t *starts = mem_alloc(count + 1, sizeof *starts);
    double *costs = mem_alloc(count + 1, sizeof *costs), *sorted = mem_alloc(count, sizeof *sorted);
    for (size_t end = 1; end <= count; end++) {
        struct stretch stretch = {sorted};
        costs[end] = INFINITY;
        for (size_t start = end; start-- > 0;) {
            stretch_add(&stretch, times[start]);
            double cost = costs[start] + price + stretch_cost(&stretch);
            if (stretch.count >= SHORTEST_STRETCH && cost < costs[end]) {
                costs[end] = cost;
                starts[end] = start;
            }
        }
    }
    free(costs);
    free(sorted);
    return starts;
}

/* The upper quartile of the differences between neighbours. */
static double noise_of(const double *times, size_t count) {
    double *jumps = mem_alloc(count - 1, sizeof *jumps);
    for (size_t i = 1; i < count; i++)
        jumps[i - 1] = fabs(times[i] - times[i - 1]);
    double noise = ranked_value(jumps, count - 1, 3 * (count - 1) / 4);
    free(jumps);
    return noise;
}

struct height {
    double median, raw_level;
};

static struct height height_of(const struct step_search *s, size_t start, size_t end) {
    size_t count = end - start;
    return (struct height){median_of_known(s->times + start, count),
                           ranked_value(s->raw + start, count, level_index(count))};
}

static bool is_step(const struct step_search *s, struct height low, struct height high,
                    double noise) {
    double factor = 1 + s->threshold / 100;
    if (high.median < LARGE_ROW * s->total)
        return false;
    if (high.median - low.median <= fmin(margin_share * s->total, CLEAR_OF_NOISE * noise))
        return false;
    return high.median > factor * low.median && high.raw_level > factor * low.raw_level;
}

static int earliest_first(const void *a, const void *b) {
    return ORDER(((const struct step *)a)->at, ((const struct step *)b)->at);
}

step_list steps_find(const struct step_search *s) {
    step_list steps = {0};
    if (s->count < 2 * (size_t)SHORTEST_STRETCH ||
        ranked_value(s->times, s->count, s->count - 1) < LARGE_ROW * s->total)
        return steps;
    double noise = noise_of(s->times, s->count);
    double price =
        (s->is_divided ? PRICE_IF_DIVIDED : PRICE_IF_RAW) * noise + price_share * s->total;
    size_t *starts = cheapest_starts(s->times, s->count, price);
    for (size_t end = s->count, at; (at = starts[end]) > 0; end = at) {
        struct height before = height_of(s, starts[at], at), after = height_of(s, at, end);
        if (is_step(s, before, after, noise) || is_step(s, after, before, noise))
            vec_push(&steps, (struct step){at, before.median, after.median});
    }
    vec_sort(&steps, earliest_first);
    free(starts);
    return steps;
}
