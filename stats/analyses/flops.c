#include "stats/analyses/flops.h"

#include "stats/analyses/launched.h"
#include "stats/fold.h"
#include "trace/formulas.h"

/* An open span that has a formula, or looks as if it should. */
struct heavy_call {
    struct counted_call counted;
    uint32_t op;
    int64_t end;
    uint32_t formula_op; /* of the outermost call around it that has a formula, itself included */
    bool is_superseded;  /* by a call inside it, which is counted or is missed in its place */
};

struct flops {
    op_times uncounted; /* an op may have several */
    double whole;       /* what those times are a part of */

    /* Of the input in hand. */
    int64_t *of_sites;
    const struct track *track;
    VEC(struct heavy_call) open, missed;
    struct pending_rates rates;
    bool keeps_calls;
    counted_calls calls;
};

static const struct rate_measures flop_rate = {MEASURE_TIMED_FLOPS, MEASURE_FLOPS_TIME};

static void begin(void *state, const struct fold *fold) {
    const struct trace *trace = fold->trace;
    struct flops *flops = state;
    flops->of_sites = mem_alloc(trace->sites.len, sizeof *flops->of_sites);
    for (size_t i = 0; i < trace->sites.len; i++)
        flops->of_sites[i] = site_flops(trace, &trace->sites.at[i]);
}

static void count(struct flops *flops, const struct fold *fold, struct counted_call counted) {
    fold_add(fold, counted.call.group,
             (struct sample){counted.sample, MEASURE_FLOPS, counted.amount});
    rates_add(&flops->rates, fold, flop_rate, counted.call, counted.amount);
    if (flops->keeps_calls)
        vec_push(&flops->calls, counted);
}

static struct counted_call call_at(const struct fold *fold, const struct slice *slice,
                                   const uint32_t *groups, size_t index, int64_t amount) {
    return (struct counted_call){timed_call_of(slice, index, groups[index]),
                                 fold_sample_of(fold, slice, index), slice->spans[index].site,
                                 amount};
}

/* Closes the calls that do not hold `next`, which may be NULL. */
static void close_calls(struct flops *flops, const struct fold *fold, const struct span *next) {
    for (; flops->open.len > 0; flops->open.len--) {
        const struct heavy_call *last = &vec_last(&flops->open);
        if (next && next->start < last->end && span_end(next) <= last->end)
            return;
        if (last->is_superseded || last->counted.call.group == 0)
            continue;
        if (last->counted.amount >= 0)
            count(flops, fold, last->counted);
        else
            vec_push(&flops->missed, *last);
    }
}

/* The work inside a call with a formula is that call's own. But where one op is nested in itself,
 * as under DTensor and vmap, the outer call has the logical shapes, and the inner the executed
 * ones. */
static void open_call(struct flops *flops, struct heavy_call call, bool is_merged) {
    struct heavy_call *outer = flops->open.len > 0 ? &vec_last(&flops->open) : NULL;
    if (outer && outer->formula_op != 0 && outer->formula_op != call.op)
        return;
    if (outer)
        outer->is_superseded = true;
    if (outer && is_merged) {
        call.counted.call = outer->counted.call;
        call.counted.sample = outer->counted.sample;
    }
    call.formula_op = call.counted.amount != LACKS_FORMULA ? call.op : 0;
    vec_push(&flops->open, call);
}

static void add_slice(void *state, const struct fold *fold, const struct slice *slice,
                      const uint32_t *groups) {
    struct flops *flops = state;
    bool has_stated = trace_has_number(fold->trace, NUMBER_FLOPS);
    for (size_t i = 0; has_stated && i < slice->count; i++) {
        int64_t amount = span_number(fold->trace, &slice->spans[i], NUMBER_FLOPS);
        if (amount >= 0 && groups[i] != 0)
            count(flops, fold, call_at(fold, slice, groups, i, amount));
    }
    for (size_t i = 0; !has_stated && slice->track->scope == SCOPE_HOST && i < slice->count; i++) {
        const struct span *span = &slice->spans[i];
        if (flops->of_sites[span->site] == NO_FORMULA)
            continue;
        close_calls(flops, fold,
                    slice->track == flops->track && track_nests(slice->track) ? span : NULL);
        flops->track = slice->track;
        open_call(flops,
                  (struct heavy_call){call_at(fold, slice, groups, i, flops->of_sites[span->site]),
                                      span_site(fold->trace, span)->op, span_end(span)},
                  slice_is_merged(slice, i));
    }
}

static void end(void *state, const struct fold *fold) {
    struct flops *flops = state;
    close_calls(flops, fold, NULL);
    rates_end(&flops->rates, fold, flop_rate);
    VEC(double) times = {0}; /* by op */
    vec_each (missed, &flops->missed)
        *vec_slot(&times, missed->op) += (double)time_of_call(fold, missed->counted.call);
    for (uint32_t op = 0; op < times.len; op++)
        if (times.at[op] > 0)
            vec_push(&flops->uncounted, (struct op_time){op, times.at[op]});
    const struct scope_tally *scopes = fold->tally->scopes;
    flops->whole = scopes[scopes[SCOPE_DEVICE].has_spans ? SCOPE_DEVICE : SCOPE_HOST].self;
    vec_free(&times);
    vec_free(&flops->open);
    vec_free(&flops->missed);
    free(flops->of_sites);
}

static void merge(void *state, void *later, const struct merging *merging) {
    struct flops *flops = state, *more = later;
    flops->whole += more->whole;
    vec_each (each, &more->uncounted)
        vec_push(&flops->uncounted,
                 (struct op_time){merging_string(merging, each->op), each->time});
}

static void release(void *state) {
    vec_free(&((struct flops *)state)->uncounted);
}

const struct analysis flops_analysis = {
    .needs = &launched_analysis,
    .site_keys = BIT(KEY_SIGNATURE),
    .numbers = BIT(NUMBER_FLOPS),
    .needs_arguments = true,
    .state_size = sizeof(struct flops),
    .begin = begin,
    .slice = add_slice,
    .end = end,
    .merge = merge,
    .release = release,
};

void flops_keep_calls(const struct fold *fold) {
    ((struct flops *)fold_state(fold, &flops_analysis))->keeps_calls = true;
}

counted_calls flops_take_calls(const struct fold *fold) {
    struct flops *flops = fold_state(fold, &flops_analysis);
    counted_calls calls = flops->calls;
    flops->calls = (counted_calls){0};
    return calls;
}

static int longest_first(const void *left, const void *right) {
    const struct op_time *a = left, *b = right;
    return a->time != b->time ? ORDER(b->time, a->time) : ORDER(a->op, b->op);
}

struct uncounted_flops flops_uncounted(const struct tally *tally) {
    const struct flops *flops = tally_state(tally, &flops_analysis);
    struct uncounted_flops result = {0};
    struct interner seen = {0};
    for (size_t i = 0; flops && i < flops->uncounted.len; i++) {
        const struct op_time *each = &flops->uncounted.at[i];
        uint32_t index = intern(&seen, BYTES_OF(each->op)) - 1;
        struct op_time *sum = vec_slot(&result.ops, index);
        *sum = (struct op_time){each->op, sum->time + each->time};
        result.percent += percent_of(each->time, flops->whole);
    }
    vec_sort(&result.ops, longest_first);
    intern_free(&seen);
    return result;
}
