#include "stats/fold.h"

#include <inttypes.h>

bool apply_warmup(const struct query *query, struct origin *origin, struct error *err) {
    if (query->warmup > 0 && origin->runs == 0)
        return error_set(err, "--warmup needs runs, and nothing here marks them; in a trace, name "
                              "the span of one run with --run-marker");
    if (query->warmup > 0 && query->warmup >= origin->runs)
        return error_set(err, "--warmup %" PRIu32 " leaves none of its %" PRIu32 " runs",
                         query->warmup, origin->runs);
    origin->warmup = MAX(origin->warmup, query->warmup);
    return true;
}

bool fold_trace(struct trace *trace, const struct query *query, struct tally *tally) {
    rename_ops(trace, query);
    struct grouper grouper;
    grouper_init(&grouper, trace, query, tally);
    if (trace->is_table)
        fold_summaries(trace, &grouper);
    else
        fold_spans(trace, &grouper);
    grouper_free(&grouper);

    vec_each (origin, &trace->origins)
        tally->overflowed |=
            __builtin_add_overflow(tally->runs, origin_samples(origin), &tally->runs);
    tally->strings = trace->strings;
    tally->origins = trace->origins;
    tally->warnings = trace->warnings;
    trace->strings = (struct interner){0};
    trace->origins = (origin_list){0};
    trace->warnings = (struct warnings){0};
    return !trace->err->failed;
}
