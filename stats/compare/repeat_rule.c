#include "stats/compare/repeat_rule.h"

#include <math.h>

/* Shares of the base's usual sum. They were set on real recordings, and held on later ones. */
struct shares {
    double row, sum;
};
static const struct shares margins_in_turns = {0.005, 0.05}, margins_apart = {0.02, 0.30};
static const struct shares worth_a_doubt = {0.02, 0.10};
static const double large_row = 0.01;

enum {
    FEWEST_ANCHORS = 5, /* large rows, for their median to tell the drift */
    CLEAR_RANGES = 10,  /* sides that lie this many of their own ranges apart need no margin */
};

typedef VEC(double) real_list;

static int ascending(const void *a, const void *b) {
    return ORDER(*(const double *)a, *(const double *)b);
}

/* Of those that are not NAN; 0 if there are none. */
static double median_of(const double *values, size_t count) {
    real_list known = {0};
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            vec_push(&known, values[i]);
    vec_sort(&known, ascending);
    double median =
        known.len > 0 ? (known.at[(known.len - 1) / 2] + known.at[known.len / 2]) / 2 : 0;
    vec_free(&known);
    return median;
}

/* What the table as a whole shows */

static void fill_values(const struct repeat_rule *rule, uint32_t group, size_t key_count,
                        double *values) {
    const struct row_runs *row_runs = &rule->comparer->row_runs;
    repeats_values(rule->repeats, tally_sums(row_runs->tally, group), rule->comparer->rules.metric,
                   row_runs_files(row_runs, tally_keys(row_runs->tally, group), key_count), values);
}

static bool is_in_every_repeat(const double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (isnan(values[i]) || values[i] == 0)
            return false;
    return true;
}

struct usual_time {
    uint32_t group;
    double time; /* its median in the base */
};

typedef VEC(struct usual_time) usual_times;

/* Adds up the sums, and returns the groups that every repeat has. */
static usual_times survey(struct repeat_rule *rule, enum scope scope, size_t key_count) {
    const struct tally *tally = rule->comparer->row_runs.tally;
    size_t count = repeats_total(rule->repeats), base_count = rule->repeats->count[SIDE_BASE];
    double *values = mem_alloc(count, sizeof *values);
    usual_times steady = {0};
    for (uint32_t group = 1; group <= tally_group_count(tally); group++) {
        if (tally_scope(tally, group) != scope)
            continue;
        fill_values(rule, group, 0, values); /* over all files, so that a job's sum is their mean */
        for (size_t i = 0; i < count; i++)
            rule->sums[i] += values[i];
        fill_values(rule, group, key_count, values);
        if (is_in_every_repeat(values, count))
            vec_push(&steady, (struct usual_time){group, median_of(values, base_count)});
    }
    rule->total = median_of(rule->sums, base_count);
    free(values);
    return steady;
}

/* A change moves few rows and a slow machine all, so the median ratio of the large rows is the
 * machine's. Returns whether there are enough of them. */
static bool find_drifts(struct repeat_rule *rule, const usual_times *steady, size_t key_count) {
    size_t count = repeats_total(rule->repeats), anchors = 0;
    real_list *ratios = mem_alloc(count, sizeof *ratios);
    double *values = mem_alloc(count, sizeof *values);
    vec_each (usual, steady) {
        if (usual->time < large_row * rule->total)
            continue;
        anchors++;
        fill_values(rule, usual->group, key_count, values);
        for (size_t i = 0; i < count; i++)
            vec_push(&ratios[i], values[i] / usual->time);
    }
    for (size_t i = 0; i < count; i++) {
        rule->drifts[i] = anchors >= FEWEST_ANCHORS ? median_of(ratios[i].at, anchors) : 1;
        vec_free(&ratios[i]);
    }
    free(values);
    free(ratios);
    return anchors >= FEWEST_ANCHORS;
}

/* How many processes, each with luck of its own, a repeat's rows tell apart. */
static double ranks_apart(const struct repeat_rule *rule, size_t key_count) {
    const struct row_runs *row_runs = &rule->comparer->row_runs;
    if (row_runs->rank_position >= key_count)
        return 1;
    return (double)row_runs->base_origins / rule->repeats->count[SIDE_BASE];
}

void repeat_rule_init(struct repeat_rule *rule, const struct repeats *repeats,
                      const struct comparer *comparer, enum scope scope, size_t key_count) {
    *rule = (struct repeat_rule){repeats, comparer,
                                 .sums = mem_alloc(repeats_total(repeats), sizeof(double)),
                                 .drifts = mem_alloc(repeats_total(repeats), sizeof(double))};
    usual_times steady = survey(rule, scope, key_count);
    bool knows_drifts = find_drifts(rule, &steady, key_count);
    vec_free(&steady);

    /* The bounds from few files are themselves uncertain. */
    double widening = 1 + 12 / ((double)repeats->count[SIDE_BASE] * repeats->count[SIDE_NEW]);
    const struct shares *margins = comparer->rules.is_apart ? &margins_apart : &margins_in_turns;
    rule->sum_margin = margins->sum * widening * rule->total;
    double row_share = fmin(margins->row * ranks_apart(rule, key_count), margins->sum);
    rule->row_margin = knows_drifts ? row_share * widening * rule->total : rule->sum_margin;
}

void repeat_rule_free(struct repeat_rule *rule) {
    free(rule->sums);
    free(rule->drifts);
}

/* One row, or the sum */

struct evidence {
    struct series sides[SIDE_COUNT]; /* sorted, and divided by the drifts */
    double best[SIDE_COUNT];         /* not divided */
    double margin, doubt;            /* what a change must exceed to count, or to be worth a word */
    bool may_be_clear[SIDE_COUNT];   /* if this side is the slower one */
};

/* `drifts` may be NULL. */
static void take_values(struct evidence *e, const struct repeats *repeats, const double *values,
                        const double *drifts) {
    size_t repeat = 0;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        struct series *series = &e->sides[side];
        series->values = mem_alloc(repeats->count[side], sizeof *series->values);
        e->best[side] = INFINITY;
        for (size_t end = repeat + repeats->count[side]; repeat < end; repeat++) {
            if (isnan(values[repeat]))
                continue;
            double divided = values[repeat] / (drifts ? drifts[repeat] : 1);
            series->values[series->count++] = llround(fmin(divided, DECIMAL_LIMIT));
            e->best[side] = fmin(e->best[side], values[repeat]);
        }
        series_sort(*series);
    }
}

static double range_of(struct series sorted) {
    return (double)(sorted.values[sorted.count - 1] - sorted.values[0]);
}

/* The differences between the slower side's values and the other's. */
struct shift {
    double least, low, middle;
};

static struct shift shift_of(struct series from, struct series to, double alpha) {
    size_t pairs = from.count * to.count, bound = shift_bound_index(from.count, to.count, alpha);
    double lower_middle = (double)ranked_difference(from, to, (pairs - 1) / 2);
    return (struct shift){.least = (double)ranked_difference(from, to, 0),
                          .low = (double)ranked_difference(from, to, bound),
                          .middle =
                              (lower_middle + (double)ranked_difference(from, to, pairs / 2)) / 2};
}

/* How far the middle difference must go for `side` to count as the slower one. */
static double needed_shift(const struct evidence *e, enum side side, struct shift shift) {
    double beyond_margin = e->margin + shift.middle - shift.low;
    if (!e->may_be_clear[side])
        return beyond_margin;
    double range = fmax(range_of(e->sides[SIDE_BASE]), range_of(e->sides[SIDE_NEW]));
    return fmin(beyond_margin, CLEAR_RANGES * range + shift.middle - shift.least);
}

static void judge(struct evidence *e, const struct comparison_rules *rules, struct comparison *c) {
    struct series base = e->sides[SIDE_BASE], new = e->sides[SIDE_NEW];
    struct shift shifts[SIDE_COUNT] = {[SIDE_NEW] = shift_of(base, new, rules->bound_alpha),
                                       [SIDE_BASE] = shift_of(new, base, rules->bound_alpha)};
    enum side worse = e->best[SIDE_NEW] > e->best[SIDE_BASE] ? SIDE_NEW : SIDE_BASE;
    double best = fmin(e->best[SIDE_BASE], e->best[SIDE_NEW]);
    bool best_moved = e->best[worse] > (1 + rules->threshold / 100) * best;
    if (best_moved && shifts[worse].middle > needed_shift(e, worse, shifts[worse]))
        c->verdict = worse == SIDE_NEW ? VERDICT_SLOWER : VERDICT_FASTER;
    else if (best_moved && shifts[worse].middle > e->doubt)
        c->verdict = VERDICT_UNSURE;
    else
        c->verdict = VERDICT_SAME;

    double usual = series_median(base);
    c->has_bounds = e->best[SIDE_BASE] > 0 && usual > 0;
    if (!c->has_bounds)
        return;
    c->bounds[BOUND_BEST] = (e->best[SIDE_NEW] - e->best[SIDE_BASE]) * 100 / e->best[SIDE_BASE];
    c->bounds[BOUND_LOW] = shifts[SIDE_NEW].low * 100 / usual;
    c->bounds[BOUND_HIGH] = (0 - shifts[SIDE_BASE].low) * 100 / usual;
    c->bounds[BOUND_DETECTABLE] =
        fmax(rules->threshold, needed_shift(e, SIDE_NEW, shifts[SIDE_NEW]) * 100 / usual);
}

static void judge_and_free(struct evidence *e, const struct comparison_rules *rules,
                           struct comparison *c) {
    bool is_on_both_sides = c->verdict != VERDICT_ADDED && c->verdict != VERDICT_REMOVED;
    if (is_on_both_sides &&
        MIN(e->sides[SIDE_BASE].count, e->sides[SIDE_NEW].count) >= ENOUGH_REPEATS)
        judge(e, rules, c);
    free(e->sides[SIDE_BASE].values);
    free(e->sides[SIDE_NEW].values);
}

void repeat_rule_judge_row(const struct repeat_rule *rule, struct sums *sums,
                           const struct file_set *files, struct comparison *comparison) {
    const struct repeats *repeats = rule->repeats;
    double *values = mem_alloc(repeats_total(repeats), sizeof *values);
    repeats_values(repeats, sums, rule->comparer->rules.metric, files, values);
    struct evidence e = {.margin = rule->row_margin, .doubt = worth_a_doubt.row * rule->total};
    take_values(&e, repeats, values, rule->drifts);
    const double *of_side = values;
    for (enum side side = 0; side < SIDE_COUNT; of_side += repeats->count[side++])
        e.may_be_clear[side] = median_of(of_side, repeats->count[side]) >= large_row * rule->total;
    judge_and_free(&e, &rule->comparer->rules, comparison);
    free(values);
}

void repeat_rule_judge_sum(const struct repeat_rule *rule, struct comparison *comparison) {
    bool is_in_turns = !rule->comparer->rules.is_apart;
    struct evidence e = {.margin = rule->sum_margin,
                         .doubt = worth_a_doubt.sum * rule->total,
                         .may_be_clear = {is_in_turns, is_in_turns}};
    take_values(&e, rule->repeats, rule->sums, NULL);
    judge_and_free(&e, &rule->comparer->rules, comparison);
}
