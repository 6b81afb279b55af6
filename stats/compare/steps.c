/* It fits constant stretches to the series, and charges a price for each. */
#include "stats/compare/steps.h"

#include <math.h>

#include "stats/compare/drift.h"

/* These were set on real recordings, and held on later ones. A stretch costs so many times the
 * noise, and a share of the sum. A step must exceed a share of the sum, or so many times the noise.
 */
enum { PRICE_IF_DIVIDED = 3, PRICE_IF_RAW = 12, CLEAR_OF_NOISE = 5, COST_OF_BELOW = 3 };
static const double price_share = 0.04, margin_share = 0.03;

struct ranked_time {
    double time;
    size_t index; /* in the series */
};

/* Some neighbouring times of a series. Noise only adds time, so their level is the lower quartile.
 */
struct stretch {
    const struct ranked_time *sorted; /* the whole series, in ascending order */
    bool *holds;                      /* by rank */
    size_t level;                     /* a rank that it holds, unless it is empty */
    size_t count, count_below;        /* of all, and of those before the level */
    double sum, sum_below;
};

static size_t level_index(size_t count) {
    return count > 0 ? (count - 1) / 4 : 0;
}

static void stretch_add(struct stretch *s, size_t rank) {
    s->holds[rank] = true;
    s->sum += s->sorted[rank].time;
    if (s->count++ == 0)
        s->level = rank;
    if (rank < s->level) {
        s->count_below++;
        s->sum_below += s->sorted[rank].time;
    }
    if (s->count_below > level_index(s->count)) {
        while (!s->holds[--s->level])
            continue;
        s->count_below--;
        s->sum_below -= s->sorted[s->level].time;
    } else if (s->count_below < level_index(s->count)) {
        s->count_below++;
        s->sum_below += s->sorted[s->level].time;
        while (!s->holds[++s->level])
            continue;
    }
}

static double stretch_cost(const struct stretch *s) {
    double level = s->sorted[s->level].time;
    double above = s->sum - s->sum_below - level * (double)(s->count - s->count_below);
    return above + COST_OF_BELOW * (level * (double)s->count_below - s->sum_below);
}

static int shortest_first(const void *a, const void *b) {
    return ORDER(((const struct ranked_time *)a)->time, ((const struct ranked_time *)b)->time);
}

/* For each end, where the last of the cheapest stretches up to there starts. The caller frees them.
 */
static size_t *cheapest_starts(const double *times, size_t count, double price) {
    struct ranked_time *sorted = mem_alloc(count, sizeof *sorted);
    for (size_t i = 0; i < count; i++)
        sorted[i] = (struct ranked_time){times[i], i};
    qsort(sorted, count, sizeof *sorted, shortest_first);
    size_t *ranks = mem_alloc(count, sizeof *ranks);
    for (size_t rank = 0; rank < count; rank++)
        ranks[sorted[rank].index] = rank;

    size_t *starts = mem_alloc(count + 1, sizeof *starts);
    double *costs = mem_alloc(count + 1, sizeof *costs);
    for (size_t end = 1; end <= count; end++) {
        struct stretch stretch = {sorted, mem_alloc(count, sizeof *stretch.holds)};
        costs[end] = INFINITY;
        for (size_t start = end; start-- > 0;) {
            stretch_add(&stretch, ranks[start]);
            double cost = costs[start] + price + stretch_cost(&stretch);
            if (stretch.count >= SHORTEST_STRETCH && cost < costs[end]) {
                costs[end] = cost;
                starts[end] = start;
            }
        }
        free(stretch.holds);
    }
    free(costs);
    free(ranks);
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
