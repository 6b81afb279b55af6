#include "stats/analyses/bytes.h"

#include "stats/analyses/launched.h"
#include "stats/fold.h"
#include "trace/signature.h"

enum size_state { NOT_WORKED_OUT, SIZE_KNOWN, SIZE_UNKNOWN, SIZE_ABSENT };

struct size {
    enum size_state state;
    int64_t bytes;
};

struct sizes {
    VEC(struct size) by_signature;
    struct pending_rates rates;
};

static struct size size_of_tensors(struct sizes *sizes, const struct trace *trace,
                                   uint32_t signature) {
    if (signature == 0)
        return (struct size){SIZE_ABSENT};
    struct size *size = vec_slot(&sizes->by_signature, signature);
    if (size->state == NOT_WORKED_OUT)
        size->state =
            signature_bytes(trace_text(trace, signature), &size->bytes) ? SIZE_KNOWN : SIZE_UNKNOWN;
    return *size;
}

/* A kernel shows its launcher's shapes, but one op may launch many, so those are not its bytes. */
static struct size size_moved(const struct trace *trace, const struct span *span) {
    int64_t bytes = span_bytes_moved(trace, span);
    return (struct size){bytes != NO_NUMBER ? SIZE_KNOWN : SIZE_ABSENT, bytes};
}

static struct size size_of_span(struct sizes *sizes, const struct trace *trace,
                                const struct span *span) {
    const struct site *site = span_site(trace, span);
    return site->scope == SCOPE_DEVICE ? size_moved(trace, span)
                                       : size_of_tensors(sizes, trace, site->signature);
}

static void add_size(const struct fold *fold, uint32_t group, uint32_t sample, struct size size,
                     int64_t calls) {
    struct sums *sums = fold_sums(fold, group);
    int64_t bytes;
    if (size.state == SIZE_UNKNOWN)
        sums_lack(sums, BIT(MEASURE_BYTES));
    if (size.state != SIZE_KNOWN)
        return;
    sums->overflowed |= __builtin_mul_overflow(size.bytes, calls, &bytes);
    fold_add(fold, group, (struct sample){sample, MEASURE_BYTES, bytes});
}

static void add_slice(void *state, const struct fold *fold, const struct slice *slice,
                      const uint32_t *groups) {
    for (size_t i = 0; i < slice->count; i++)
        if (groups[i] != 0)
            add_size(fold, groups[i], fold_sample_of(fold, slice, i),
                     size_of_span(state, fold->trace, &slice->spans[i]), 1);
}

static void add_row(void *state, const struct fold *fold, const struct placed_row *row) {
    if (row->site->scope != SCOPE_DEVICE && !set_has(row->measures.known, MEASURE_BYTES))
        add_size(fold, row->group, row->sample,
                 size_of_tensors(state, fold->trace, row->site->signature),
                 row->measures.value[MEASURE_CALLS]);
}

static void release(void *state) {
    vec_free(&((struct sizes *)state)->by_signature);
}

const struct analysis bytes_analysis = {
    .site_keys = BIT(KEY_SIGNATURE),
    .numbers = NUMBERS_OF_BYTES,
    .state_size = sizeof(struct sizes),
    .slice = add_slice,
    .row = add_row,
    .release = release,
};

static const struct rate_measures byte_rate = {MEASURE_TIMED_BYTES, MEASURE_BYTES_TIME};

static void add_rates(void *state, const struct fold *fold, const struct slice *slice,
                      const uint32_t *groups) {
    struct sizes *sizes = state;
    for (size_t i = 0; i < slice->count; i++) {
        if (groups[i] == 0)
            continue;
        struct size size = size_of_span(sizes, fold->trace, &slice->spans[i]);
        if (size.state == SIZE_KNOWN)
            rates_add(&sizes->rates, fold, byte_rate, timed_call_of(slice, i, groups[i]),
                      size.bytes);
    }
}

static void end_rates(void *state, const struct fold *fold) {
    rates_end(&((struct sizes *)state)->rates, fold, byte_rate);
}

const struct analysis byte_rate_analysis = {
    .needs = &launched_analysis,
    .site_keys = BIT(KEY_SIGNATURE),
    .numbers = NUMBERS_OF_BYTES,
    .state_size = sizeof(struct sizes),
    .slice = add_rates,
    .end = end_rates,
    .release = release,
};
