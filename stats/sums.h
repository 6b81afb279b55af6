/* What is known of one group of calls. It is all integers, so the order of adding never matters. */
#pragma once

#include "base/vec.h"
#include "stats/samples.h"
#include "trace/measure.h"

__extension__ typedef unsigned __int128 uint128;

typedef VEC(int64_t) duration_list;

/* The measures up to MEASURE_MAX, which every group of spans has. */
enum { USUAL_MEASURES = MEASURE_MAX + 1 };

/* What few queries need. */
struct sums_extras {
    uint128 squares;  /* of the durations; it fits whenever their total does */
    int64_t *unusual; /* the other measures; may be NULL */
    duration_list durations;
    sample_list samples;
};

/* A zeroed one is empty. There may be millions, so it is kept small. */
struct sums {
    int64_t usual[USUAL_MEASURES];
    struct sums_extras *extras; /* may be NULL */
    uint32_t known;             /* a set of measures */
    uint32_t incomplete;        /* those that a part of the group lacks, and so the whole does */
    bool has_summaries, overflowed;
};

static_assert(MEASURE_COUNT <= 32, "the sets of measures in struct sums are narrow");

static inline struct sums_extras *sums_extras(struct sums *sums) {
    if (!sums->extras)
        sums->extras = mem_alloc(1, sizeof *sums->extras);
    return sums->extras;
}

static inline void sums_lack(struct sums *sums, bit_set measures) {
    sums->incomplete |= (uint32_t)measures;
}

static inline bool sums_has(const struct sums *sums, enum measure measure) {
    return set_has(sums->known & ~sums->incomplete, measure);
}

/* 0 for a measure that is not known. */
static inline int64_t sums_value(const struct sums *sums, enum measure measure) {
    if ((unsigned)measure < USUAL_MEASURES)
        return sums->usual[measure];
    return set_has(sums->known, measure) ? sums->extras->unusual[measure - USUAL_MEASURES] : 0;
}

static inline int64_t *sums_slot(struct sums *sums, enum measure measure) {
    if ((unsigned)measure < USUAL_MEASURES)
        return &sums->usual[measure];
    struct sums_extras *extras = sums_extras(sums);
    if (!extras->unusual)
        extras->unusual = mem_alloc(MEASURE_COUNT - USUAL_MEASURES, sizeof *extras->unusual);
    return &extras->unusual[measure - USUAL_MEASURES];
}

static inline void sums_add(struct sums *sums, enum measure measure, int64_t amount) {
    int64_t *value = sums_slot(sums, measure);
    sums->overflowed |= __builtin_add_overflow(*value, amount, value);
    sums->known |= (uint32_t)BIT(measure);
}

static inline void sums_add_span(struct sums *sums, int64_t duration, int64_t self) {
    int64_t *value = sums->usual;
    value[MEASURE_MIN] = value[MEASURE_CALLS] == 0 ? duration : MIN(value[MEASURE_MIN], duration);
    value[MEASURE_MAX] = MAX(value[MEASURE_MAX], duration);
    sums->known |= BIT(MEASURE_MIN) | BIT(MEASURE_MAX);
    sums_add(sums, MEASURE_CALLS, 1);
    sums_add(sums, MEASURE_TOTAL, duration);
    sums_add(sums, MEASURE_SELF, self);
}

static inline void sums_add_square(struct sums *sums, int64_t duration) {
    sums_extras(sums)->squares += (uint128)(uint64_t)duration * (uint64_t)duration;
}

void sums_add_summary(struct sums *sums, const struct measures *measures);

/* `first_run` is what the runs of `from` are numbered from in `into`. */
void sums_merge(struct sums *into, const struct sums *from, uint32_t first_run);
/* The same, for a sum that needs no percentiles. */
void sums_merge_without_durations(struct sums *into, const struct sums *from, uint32_t first_run);
void sums_free(struct sums *sums);

/* Settled, as by samples_settle(). */
const sample_list *sums_samples(struct sums *sums);
/* The sample standard deviation. The group has two spans or more, with their squares, and no
 * summaries. */
double sums_deviation(const struct sums *sums);
