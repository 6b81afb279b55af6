#include "stats/compare/diff_columns.h"

#include "stats/compare/comparison.h"

static struct cell time_of(const struct figures *f, unsigned side) {
    return real_cell(f->shows_estimate ? comparison_shown(f->comparison, side)
                                       : f->comparison->time[side]);
}

enum estimate_part { TYPICAL, SHIFT, SHIFT_PERCENT };

static struct cell estimate(const struct figures *f, unsigned part) {
    const struct comparison *c = f->comparison;
    if (!c->has_estimate)
        return NULL_CELL;
    if (part == SHIFT_PERCENT)
        return c->typical > 0 ? real_cell(c->shift * 100 / c->typical) : NULL_CELL;
    return real_cell(part == TYPICAL ? c->typical : c->shift);
}

static struct cell change(const struct figures *f, MAYBE_UNUSED unsigned which) {
    return real_cell(f->shows_estimate ? comparison_shown_change(f->comparison)
                                       : comparison_change(f->comparison));
}

static struct cell change_percent(const struct figures *f, unsigned which) {
    double base = time_of(f, SIDE_BASE).real;
    return base > 0 ? real_cell(change(f, which).real * 100 / base) : NULL_CELL;
}

static struct cell calls_of(const struct figures *f, unsigned side) {
    return sums_has(f->sums, MEASURE_CALLS) ? real_cell(f->comparison->calls[side]) : NULL_CELL;
}

static struct cell probability(const struct figures *f, MAYBE_UNUSED unsigned which) {
    return real_cell(f->comparison->p);
}

static struct cell bound(const struct figures *f, unsigned which) {
    const struct comparison *c = f->comparison;
    return c->has_bounds ? real_cell(c->bounds[which]) : NULL_CELL;
}

static struct cell verdict(const struct figures *f, MAYBE_UNUSED unsigned which) {
    return word_cell(&verdict_words[f->comparison->verdict]);
}

/* clang-format off */
static const struct column columns[] = {
    {{"base", "Base", "the time per run in BASE", AS_TIME, .gives_way = 7}, time_of, SIDE_BASE},
    {{"new", "New", "the time per run in NEW", AS_TIME, .gives_way = 7}, time_of, SIDE_NEW},
    {{"change", "Change", "new - base", AS_TIME_CHANGE, .gives_way = 3}, change},
    {{"change_percent", "Change%", "change / base", AS_PERCENT_CHANGE}, change_percent},
    {{"base_count", "Base calls", "the median calls per run in BASE", AS_COUNT, .gives_way = 1},
     calls_of, SIDE_BASE, .text_position = 1, .twin = "new_count"},
    {{"new_count", "New calls", "the median calls per run in NEW", AS_COUNT, .gives_way = 1},
     calls_of, SIDE_NEW, .text_position = 1, .twin = "base_count"},
    {{"p", "p", "how likely such a difference is by chance", AS_PROBABILITY, .gives_way = 2}, probability},
    {{"best_percent", "Best%", "with repeats: the change from the best file to the best", AS_PERCENT_CHANGE, .gives_way = 4},
     bound, BOUND_BEST, SHOW_IN_JSON},
    {{"typical", "Typical", "with repeats: the usual best time in BASE", AS_TIME}, estimate, TYPICAL, SHOW_IN_JSON},
    {{"shift", "Shift", "with repeats: the likeliest change of that", AS_TIME_CHANGE}, estimate, SHIFT, SHOW_IN_JSON},
    {{"shift_percent", "Shift%", "shift / typical", AS_PERCENT_CHANGE}, estimate, SHIFT_PERCENT, SHOW_IN_JSON},
    {{"low_percent", "Low%", "with repeats: the least that the change can well be", AS_PERCENT_CHANGE, .gives_way = 5},
     bound, BOUND_LOW, SHOW_UNLESS_FIXED},
    {{"high_percent", "High%", "with repeats: the most", AS_PERCENT_CHANGE, .gives_way = 5},
     bound, BOUND_HIGH, SHOW_UNLESS_FIXED},
    {{"detectable_percent", "Detectable%", "with repeats: the least rise that would have shown", AS_SHARE},
     bound, BOUND_DETECTABLE, SHOW_ON_REQUEST},
    {{"verdict", "Verdict", "slower, faster, same, unsure, added or removed", AS_TEXT}, verdict},
    {{0}},
};
/* clang-format on */

const struct column_set diff_columns = {columns, .default_sort = "change"};
