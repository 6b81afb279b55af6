#include "stats/compare/repeat_rule.h"

#include <math.h>

/* Shares of the base's usual sum. They were set on real recordings, and held on later ones. */
struct shares {
    double row, sum;
};
static const struct shares margins_in_turns = {0.005, 0.05}, margins_apart = {0.02, 0.30};
static const struct shares worth_a_doubt = {0.02, 0.10};
enum { CLEAR_RANGES = 10 }; /* sides that lie this many of their own ranges apart need no margin */

/* How many processes, each with luck of its own, a repeat's rows tell apart. */
static double ranks_apart(const struct repeated_table *table) {
    if (table->row_runs->rank_position >= table->key_count)
        return 1;
    return (double)table->row_runs->base_origins / table->usual_repeats;
}

void repeat_rule_init(struct repeat_rule *rule, const struct repeats *repeats,
                      const struct comparer *comparer, enum scope scope, size_t key_count) {
    uint32_t in_base = repeats_in(repeats, SIDE_BASE), in_new = repeats_in(repeats, SIDE_NEW);
    *rule = (struct repeat_rule){
        {repeats, &comparer->row_runs, comparer->rules.metric, scope, key_count, in_base},
        &comparer->rules};
    rule->drift = drift_of(&rule->table, NULL);

    /* The bounds from few files are themselves uncertain. */
    double widening = 1 + 12 / ((double)in_base * in_new);
    const struct shares *margins = comparer->rules.is_apart ? &margins_apart : &margins_in_turns;
    double row_share = fmin(margins->row * ranks_apart(&rule->table), margins->sum);
    rule->sum_margin = margins->sum * widening;
    rule->row_margin = rule->drift.is_known ? row_share * widening : rule->sum_margin;
}

void repeat_rule_free(struct repeat_rule *rule) {
    drift_free(&rule->drift);
}

struct evidence {
    struct series sides[SIDE_COUNT]; /* sorted, and divided by the drifts */
    double best[SIDE_COUNT];         /* not divided */
    double margin, doubt;            /* what a change must exceed to count, or to be worth a word */
    bool may_be_clear[SIDE_COUNT];   /* if this side is the slower one */
};

/* `drifts` may be NULL. */
static void take_values(struct evidence *e, const struct repeats *repeats, const double *values,
                        const double *drifts) {
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        struct series *series = &e->sides[side];
        series->values = mem_alloc(repeats_in(repeats, side), sizeof *series->values);
        e->best[side] = INFINITY;
        for (size_t repeat = repeats->starts.at[side]; repeat < repeats->starts.at[side + 1];
             repeat++) {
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

static enum verdict verdict_on(const struct evidence *e, const struct shift *shifts,
                               double threshold) {
    enum side worse = e->best[SIDE_NEW] > e->best[SIDE_BASE] ? SIDE_NEW : SIDE_BASE;
    if (e->best[worse] <= (1 + threshold / 100) * e->best[other_side(worse)])
        return VERDICT_SAME;
    if (shifts[worse].middle > needed_shift(e, worse, shifts[worse]))
        return worse == SIDE_NEW ? VERDICT_SLOWER : VERDICT_FASTER;
    return shifts[worse].middle > e->doubt ? VERDICT_UNSURE : VERDICT_SAME;
}

/* A difference may exceed the median of the base, but no time falls by more than all of it. */
static double percent_of_typical(const struct comparison *c, double change) {
    return fmax(change * 100 / c->typical, -100);
}

static void judge(struct evidence *e, const struct comparison_rules *rules, struct comparison *c) {
    struct series base = e->sides[SIDE_BASE], new = e->sides[SIDE_NEW];
    struct shift shifts[SIDE_COUNT] = {[SIDE_NEW] = shift_of(base, new, rules->bound_alpha),
                                       [SIDE_BASE] = shift_of(new, base, rules->bound_alpha)};
    c->has_estimate = true;
    c->typical = series_median(base);
    c->shift =
        c->typical >= 0 ? fmax(shifts[SIDE_NEW].middle, 0 - c->typical) : shifts[SIDE_NEW].middle;
    if (c->verdict == VERDICT_ADDED || c->verdict == VERDICT_REMOVED)
        return;
    c->verdict = verdict_on(e, shifts, rules->threshold);
    c->has_bounds = e->best[SIDE_BASE] > 0 && c->typical > 0;
    if (!c->has_bounds)
        return;
    c->bounds[BOUND_BEST] = (e->best[SIDE_NEW] - e->best[SIDE_BASE]) * 100 / e->best[SIDE_BASE];
    c->bounds[BOUND_LOW] = percent_of_typical(c, shifts[SIDE_NEW].low);
    c->bounds[BOUND_HIGH] = percent_of_typical(c, 0 - shifts[SIDE_BASE].low);
    c->bounds[BOUND_DETECTABLE] =
        fmax(rules->threshold, percent_of_typical(c, needed_shift(e, SIDE_NEW, shifts[SIDE_NEW])));
}

static void evidence_free(struct evidence *e) {
    free(e->sides[SIDE_BASE].values);
    free(e->sides[SIDE_NEW].values);
}

static void judge_and_free(struct evidence *e, const struct comparison_rules *rules,
                           struct comparison *c) {
    if (MIN(e->sides[SIDE_BASE].count, e->sides[SIDE_NEW].count) >= ENOUGH_REPEATS)
        judge(e, rules, c);
    evidence_free(e);
}

static void judge_values(const struct repeat_rule *rule, const double *values, bool is_in_sum,
                         struct comparison *comparison) {
    const struct repeats *repeats = rule->table.repeats;
    double total = rule->drift.total, usual[SIDE_COUNT];
    struct evidence e = {.doubt = worth_a_doubt.row * total};
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        usual[side] = median_of_known(values + repeats->starts.at[side], repeats_in(repeats, side));
        e.may_be_clear[side] = usual[side] >= LARGE_ROW * total;
    }
    e.margin = rule->row_margin * (is_in_sum ? total : total + usual[SIDE_BASE]);
    take_values(&e, repeats, values, rule->drift.factors);
    judge_and_free(&e, rule->rules, comparison);
}

void repeat_rule_judge_row(const struct repeat_rule *rule, struct sums *sums,
                           const struct file_set *files, struct comparison *comparison) {
    double *values = repeats_values(rule->table.repeats, sums, rule->table.metric, files);
    judge_values(rule, values, true, comparison);
    free(values);
}

void repeat_rule_judge_gap(const struct repeat_rule *rule, struct sums *sums,
                           struct comparison *comparison) {
    const struct repeated_table *table = &rule->table;
    double *values = repeats_values(table->repeats, sums, table->metric,
                                    row_runs_files(table->row_runs, NULL, 0));
    judge_values(rule, values, false, comparison);
    free(values);
}

void repeat_rule_judge_sum(const struct repeat_rule *rule, struct comparison *comparison) {
    bool is_in_turns = !rule->rules->is_apart;
    struct evidence e = {.margin = rule->sum_margin * rule->drift.total,
                         .doubt = worth_a_doubt.sum * rule->drift.total,
                         .may_be_clear = {is_in_turns, is_in_turns}};
    take_values(&e, rule->table.repeats, rule->drift.sums, NULL);
    judge_and_free(&e, rule->rules, comparison);
}

double repeat_rule_joint_rise(const struct repeat_rule *rule, const bool *is_chosen) {
    const struct repeated_table *table = &rule->table;
    const struct tally *tally = table->row_runs->tally;
    double *joint = mem_alloc(repeats_total(table->repeats), sizeof *joint);
    for (uint32_t group = 1; group <= tally_group_count(tally); group++)
        if (is_chosen[group])
            add_group_values(joint, table, group);
    struct drift of_others = drift_of(table, is_chosen);
    struct evidence e = {0};
    take_values(&e, table->repeats, joint, of_others.factors);
    double rise = shift_of(e.sides[SIDE_BASE], e.sides[SIDE_NEW], rule->rules->bound_alpha).middle;
    evidence_free(&e);
    drift_free(&of_others);
    free(joint);
    return rule->drift.total > 0 ? rise * 100 / rule->drift.total : INFINITY;
}
