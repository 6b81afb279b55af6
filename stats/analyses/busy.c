#include "stats/analyses/busy.h"

#include "base/intervals.h"
#include "stats/fold.h"

struct scope_busy {
    int64_t time;
    bool is_unknown, overflowed;

    /* Of the input in hand. */
    size_t tracks, selected_rows;
    const struct track *track; /* the latest */
    interval_list intervals;   /* those not yet in `time` */
};

struct busy {
    struct scope_busy of[SCOPE_COUNT];
};

static void add_time(struct scope_busy *busy, uint64_t time) {
    busy->overflowed |= __builtin_add_overflow(busy->time, time, &busy->time);
}

static void begin(void *state, const struct fold *fold) {
    struct busy *busy = state;
    vec_each (track, &fold->trace->tracks)
        busy->of[track->scope].tracks += track->spans.len > 0;
}

static void add_slice(void *state, MAYBE_UNUSED const struct fold *fold, const struct slice *slice,
                      const uint32_t *groups) {
    struct scope_busy *busy = &((struct busy *)state)->of[slice->track->scope];
    interval_list intervals = busy->intervals; /* a copy can stay in registers */
    bool starts_anew = slice->track != busy->track;
    for (size_t i = 0; i < slice->count; i++) {
        if (groups[i] == 0)
            continue;
        struct interval next = {slice->spans[i].start, span_end(&slice->spans[i])};
        if (starts_anew)
            vec_push(&intervals, next);
        else
            intervals_add(&intervals, next);
        starts_anew = false;
    }
    if (!starts_anew)
        busy->track = slice->track;
    /* Where no other track can overlap this one, only the last interval can still change. That
     * saves an onnx-mlir log 23% of its memory. */
    if (busy->tracks == 1 && intervals.len > 1) {
        add_time(busy, intervals_length(intervals.at, intervals.len - 1));
        intervals.at[0] = vec_last(&intervals);
        intervals.len = 1;
    }
    busy->intervals = intervals;
}

static void add_row(void *state, MAYBE_UNUSED const struct fold *fold,
                    const struct placed_row *row) {
    ((struct busy *)state)->of[row->site->scope].selected_rows++;
}

/* A stated time is that of all the table's rows. */
static void take_stated_time(struct scope_busy *busy, const struct trace *trace, enum scope scope) {
    size_t rows = 0;
    vec_each (summary, &trace->summaries)
        rows += trace->sites.at[summary->site].scope == scope;
    busy->time = MAX(trace->stated_busy[scope], 0);
    busy->is_unknown = trace->stated_busy[scope] < 0 || busy->selected_rows < rows;
}

static void end(void *state, const struct fold *fold) {
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
        struct scope_busy *busy = &((struct busy *)state)->of[scope];
        intervals_unite(&busy->intervals);
        add_time(busy, intervals_length(busy->intervals.at, busy->intervals.len));
        vec_free(&busy->intervals);
        if (busy->selected_rows > 0)
            take_stated_time(busy, fold->trace, scope);
    }
}

static void merge(void *state, void *later, MAYBE_UNUSED const struct merging *merging) {
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
        struct scope_busy *busy = &((struct busy *)state)->of[scope];
        const struct scope_busy *more = &((struct busy *)later)->of[scope];
        add_time(busy, (uint64_t)more->time);
        busy->is_unknown |= more->is_unknown;
        busy->overflowed |= more->overflowed;
    }
}

static void finish(void *state, struct tally *tally) {
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        tally->overflowed |= ((struct busy *)state)->of[scope].overflowed;
}

const struct analysis busy_analysis = {
    .state_size = sizeof(struct busy),
    .begin = begin,
    .slice = add_slice,
    .row = add_row,
    .end = end,
    .merge = merge,
    .finish = finish,
};

struct cell busy_time(const struct tally *tally, enum scope scope) {
    const struct busy *busy = tally_state(tally, &busy_analysis);
    if (!busy || busy->of[scope].is_unknown)
        return NULL_CELL;
    return integer_cell(busy->of[scope].time);
}
