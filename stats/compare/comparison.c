#include "stats/compare/comparison.h"

#include <math.h>

const struct word verdict_words[VERDICT_COUNT] = {
    [VERDICT_SAME] = {"same", "~", TONE_MUTED},
    [VERDICT_SLOWER] = {"slower", "slower", TONE_BAD},
    [VERDICT_FASTER] = {"faster", "faster", TONE_GOOD},
    [VERDICT_ADDED] = {"added", "added", TONE_BAD},
    [VERDICT_REMOVED] = {"removed", "removed", TONE_GOOD},
    [VERDICT_UNSURE] = {"unsure", "unsure", TONE_PLAIN},
};

static enum verdict judge(const struct comparison *c, const struct series *sides,
                          const struct comparison_rules *rules) {
    bool is_in_base = sides[SIDE_BASE].count > 0, is_in_new = sides[SIDE_NEW].count > 0;
    if (is_in_base != is_in_new)
        return is_in_new ? VERDICT_ADDED : VERDICT_REMOVED;

    double moved = fabs(comparison_change(c)) * 100, needed = rules->threshold * c->time[SIDE_BASE];
    bool is_significant = c->p < rules->alpha && moved >= needed;
    size_t fewer_runs = MIN(series_length(sides[SIDE_BASE]), series_length(sides[SIDE_NEW]));
    bool is_large = fewer_runs < ENOUGH_RUNS && moved >= LARGE_MOVE * needed;
    if (moved == 0 || !(is_significant || is_large))
        return VERDICT_SAME;
    return comparison_change(c) > 0 ? VERDICT_SLOWER : VERDICT_FASTER;
}

static struct comparison compare_series(struct comparer *comparer, const struct series *sides) {
    struct comparison c = {
        .time = {series_median(sides[SIDE_BASE]), series_median(sides[SIDE_NEW])}};
    c.p = mann_whitney_p(&comparer->mann_whitney, sides[SIDE_BASE], sides[SIDE_NEW]);
    c.verdict = judge(&c, sides, &comparer->rules);
    return c;
}

struct comparison compare_runs(struct comparer *comparer, struct sums *sums,
                               const struct file_set *files) {
    struct series sides[SIDE_COUNT];
    row_runs_series(&comparer->row_runs, sums, comparer->rules.metric, files->runs, sides);
    struct comparison c = compare_series(comparer, sides);
    row_runs_series(&comparer->row_runs, sums, MEASURE_CALLS, files->runs, sides);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        c.calls[side] = series_median(sides[side]);
    return c;
}

bool runs_would_show(struct comparer *comparer, struct sums *sums, const struct file_set *files,
                     double percent) {
    struct series sides[SIDE_COUNT];
    row_runs_series(&comparer->row_runs, sums, comparer->rules.metric, files->runs, sides);
    struct series base = sides[SIDE_BASE];
    size_t count = series_length(sides[SIDE_NEW]);
    sides[SIDE_NEW] = (struct series){mem_alloc(count, sizeof(int64_t)), count};
    for (size_t i = 0; base.count > 0 && i < count; i++)
        sides[SIDE_NEW].values[i] =
            llround(fmin((double)base.values[i % base.count] * (1 + percent / 100), DECIMAL_LIMIT));
    bool is_slower = compare_series(comparer, sides).verdict == VERDICT_SLOWER;
    free(sides[SIDE_NEW].values);
    return is_slower;
}
