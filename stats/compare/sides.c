#include "stats/compare/sides.h"

#include <inttypes.h>

#include "stats/compare/setups.h"

enum { MOST_RISE_OUTSIDE_RUNS = 25 }; /* in points of percent */

static bool has_group_in(const struct tally *tally, bit_set scopes) {
    for (uint32_t group = 1; group <= tally_group_count(tally); group++)
        if (set_has(scopes, tally_scope(tally, group)))
            return true;
    return false;
}

static bit_set scopes_compared(const struct tally *sides, const struct query *query) {
    return report_scopes(query, &sides[SIDE_BASE]) & report_scopes(query, &sides[SIDE_NEW]);
}

/* Each of these fails if `side` cannot be compared with the other. */
typedef bool side_check(const struct tally *sides, enum side side, const struct query *query,
                        struct error *err);

static bool refuse_without_key(const char *report, const struct query *query, enum key missing,
                               struct error *err) {
    struct buf keys = {0};
    vec_each (key, &query->by)
        if (*key != KEY_FILE && *key != KEY_RUN)
            buf_printf(&keys, "%s,", request_key_name(&query->request, *key));
    error_set(err, "%s was saved without the key '%s'; save it with --by %sfile,run", report,
              request_key_name(&query->request, missing), buf_cstr(&keys));
    vec_free(&keys);
    return false;
}

static bool has_all_keys(const struct tally *sides, enum side side, const struct query *query,
                         struct error *err) {
    vec_each (origin, &sides[side].origins)
        vec_each (key, &query->by)
            if (origin->saved.report && !set_has(origin->saved.keys, *key))
                return refuse_without_key(origin->saved.report, query, *key, err);
    return true;
}

static bool has_all_scopes(const struct tally *sides, enum side side, const struct query *query,
                           struct error *err) {
    for (bit_set scopes = scopes_compared(sides, query); scopes != 0;) {
        enum scope scope = set_take(&scopes);
        if (sides[side].scopes[scope].has_spans ||
            !has_group_in(&sides[other_side(side)], BIT(scope)))
            continue;
        vec_each (origin, &sides[side].origins)
            if (origin->saved.report && !set_has(origin->saved.scopes, scope))
                return error_set(err,
                                 "%s was saved without the scope %s; save it with that, or "
                                 "leave it out of the comparison with --scope",
                                 origin->saved.report, scope_names[scope]);
    }
    return true;
}

/* Where GPU tracing has failed, every kernel would pass for removed. */
static bool has_device(const struct tally *sides, enum side side, const struct query *query,
                       struct error *err) {
    if (!scopes_allow(query->scopes, SCOPE_DEVICE) || sides[side].scopes[SCOPE_DEVICE].has_spans ||
        !sides[other_side(side)].scopes[SCOPE_DEVICE].has_spans)
        return true;
    vec_each (origin, &sides[side].origins)
        if (origin->saved.is_filtered ||
            (origin->saved.report && !set_has(origin->saved.scopes, SCOPE_DEVICE)))
            return true;
    return error_set(err,
                     "%s has device spans, but %s has none; record it with the GPU's activity on, "
                     "or compare the hosts with --scope host",
                     side_titles[other_side(side)], side_titles[side]);
}

static bool has_like_samples(const struct tally *sides, enum side side,
                             MAYBE_UNUSED const struct query *query, struct error *err) {
    uint32_t fewest = UINT32_MAX;
    vec_each (origin, &sides[other_side(side)].origins)
        fewest = MIN(fewest, MAX(origin->saved.summed_runs, 1));
    vec_each (origin, &sides[side].origins)
        if (origin->saved.summed_runs > fewest)
            return error_set(err,
                             "%s is a sum over %" PRIu32
                             " runs, and would be compared with %" PRIu32
                             "; save a baseline with --by op,file,run",
                             origin->saved.report ? origin->saved.report : origin->path,
                             origin->saved.summed_runs, fewest);
    return true;
}

/* What an earlier release took for runs cannot always be told from its report. */
static bool has_like_runs(const struct tally *sides, enum side side,
                          MAYBE_UNUSED const struct query *query, struct error *err) {
    bool has_processes = false, has_false_runs = false;
    vec_each (origin, &sides[other_side(side)].origins) {
        has_processes |= origin->process != NULL;
        has_false_runs |= origin->false_runs > 0;
    }
    vec_each (origin, &sides[side].origins) {
        const struct saved_origin *saved = &origin->saved;
        if ((saved->may_mix_processes && has_processes) ||
            (saved->may_count_false_runs && has_false_runs))
            return error_set(err,
                             "%s was saved by a release that counted the runs of such a trace in "
                             "another way; save it again",
                             saved->report);
    }
    return true;
}

static double percent_outside_runs(const struct tally *tally, enum scope scope) {
    double outside = tally->groups.at[MAIN_SELECTION].outside_runs[scope], all = outside;
    for (uint32_t group = 1; group <= tally_group_count(tally); group++)
        if (tally_scope(tally, group) == scope)
            all += (double)sums_value(tally_sums(tally, group), MEASURE_SELF);
    return percent_of(outside, all);
}

/* Work that has left the runs would pass for work that is no longer done. */
static bool stays_in_runs(const struct tally *sides, enum side side, const struct query *query,
                          struct error *err) {
    if (side != SIDE_NEW)
        return true;
    vec_each (origin, &sides[SIDE_BASE].origins)
        if (origin->saved.lacks_time_outside_runs)
            return true;
    for (bit_set scopes = scopes_compared(sides, query); scopes != 0;) {
        enum scope scope = set_take(&scopes);
        double before = percent_outside_runs(&sides[SIDE_BASE], scope);
        double after = percent_outside_runs(&sides[SIDE_NEW], scope);
        if (after - before > MOST_RISE_OUTSIDE_RUNS)
            return error_set(
                err,
                "%.0f%% of the %s's time lies outside the runs in NEW, but %.0f%% in BASE, "
                "and only runs are compared; make each step wait for its work, or "
                "leave that work out with -x",
                after, scope_names[scope], before);
    }
    return true;
}

bool check_fit_for_gate(const struct tally *tally, const char *name, struct error *err) {
    static const struct {
        enum warning_kind kind;
        const char *fault;
    } losses[] = {{WARN_TRUNCATED, "is truncated, and so"},
                  {WARN_LOST_EVENTS, "has lost events, and so is"}};
    for (size_t i = 0; i < ARRAY_LEN(losses); i++) {
        const struct warning *loss = &tally->warnings.of[losses[i].kind];
        if (loss->count > 0)
            return error_set(
                err, "%s %s unfit for a gate; record it again: %s", name, losses[i].fault,
                loss->example_count > 0 ? loss->examples[0] : tally->origins.at[0].path);
    }
    return !tally->unreadable ||
           error_set(err,
                     "%s holds a file that cannot be read, and so is unfit for a gate; "
                     "mend or remove it: %s",
                     name, tally->unreadable);
}

bool check_sides(const struct tally sides[static SIDE_COUNT], const struct query *query,
                 bool is_gate, struct warnings *warnings, struct error *err) {
    static side_check *const checks[] = {has_all_keys,     has_all_scopes, has_device,
                                         has_like_samples, has_like_runs,  stays_in_runs};
    for (enum side side = 0; is_gate && side < SIDE_COUNT; side++)
        if (!check_fit_for_gate(&sides[side], side_titles[side], err))
            return false;
    for (enum side side = 0; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < ARRAY_LEN(checks); i++) {
            struct error mismatch = {0};
            if (checks[i](sides, side, query, &mismatch))
                continue;
            if (is_gate)
                return error_set(err, "the sides are unfit for a gate: %s", mismatch.text);
            warn(warnings, WARN_DIFFERENT_SETUP, "%s", mismatch.text);
        }
    for (enum side side = 0; is_gate && side < SIDE_COUNT; side++)
        if (!has_group_in(&sides[side], scopes_compared(sides, query)))
            return error_set(err,
                             "%s has no selected spans, and so is unfit for a gate; see what "
                             "it holds with `opstat info %s`",
                             side_titles[side], sides[side].origins.at[0].path);
    warn_of_setups(warnings, sides, query);
    return true;
}

static double usual_runs(const struct origin *origins, size_t count) {
    VEC(int64_t) runs = {0};
    for (size_t i = 0; i < count; i++)
        if (origin_samples(&origins[i]) > 0)
            vec_push(&runs, origin_samples(&origins[i]));
    double median = values_median(runs.at, runs.len);
    vec_free(&runs);
    return median;
}

void warn_of_samples(struct warnings *warnings, const struct diff *diff) {
    const origin_list *origins = &diff->tally.origins;
    double in_base = usual_runs(origins->at, diff->base_origins);
    double in_new = usual_runs(origins->at + diff->base_origins, origins->len - diff->base_origins);
    if (diff->goes_by_repeats && in_base != in_new)
        warn(warnings, WARN_DIFFERENT_SETUP,
             "a file has %g runs in BASE, but %g in NEW, and the best of more runs is lower",
             in_base, in_new);
    if (!diff->goes_by_repeats &&
        MIN(diff->fewest_runs[SIDE_BASE], diff->fewest_runs[SIDE_NEW]) < ENOUGH_RUNS)
        warn(warnings, WARN_FEW_RUNS,
             "%" PRIu32 " against %" PRIu32 " runs: with under %d on a side, one outlier can blind "
             "the test, so any move of %g%% counts",
             diff->fewest_runs[SIDE_BASE], diff->fewest_runs[SIDE_NEW], ENOUGH_RUNS,
             LARGE_MOVE * diff->comparer.rules.threshold);
}
