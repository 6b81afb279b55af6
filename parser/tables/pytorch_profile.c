#include "parser/tables/pytorch_profile.h"

#include "parser/tables/table.h"
#include "trace/kind.h"

/* The rows of one op in one table. */
struct op_sums {
    double calls, self;
    bool has_shapes;
};

struct op_pair {
    struct op_sums held, fresh;
};

struct comparison {
    struct interner index;
    VEC(struct op_pair) ops;
};

static struct op_pair *pair_of(struct comparison *c, const struct profile_row *row) {
    uint32_t identity[] = {row->name, row->side};
    uint32_t op = intern(&c->index, BYTES_OF(identity)) - 1;
    return vec_slot(&c->ops, op);
}

static void add_to_sums(struct op_sums *sums, const struct profile_row *row) {
    sums->calls += (double)row->measures.value[MEASURE_CALLS];
    sums->self += (double)row->measures.value[MEASURE_SELF];
    sums->has_shapes |= row->signature != 0;
}

/* Totals have as few as four digits, so those of two ranks may agree by chance. */
static bool contradicts(const struct comparison *c) {
    vec_each (op, &c->ops)
        if (op->held.calls > 0 && op->held.calls == op->fresh.calls &&
            !table_agrees(op->held.self, op->fresh.self))
            return true;
    return false;
}

static bool fresh_is_better(const struct op_pair *op) {
    if (op->fresh.calls != op->held.calls)
        return op->fresh.calls > op->held.calls;
    if (op->fresh.calls == 0) /* the tables have no column of calls */
        return op->fresh.self > op->held.self;
    return op->fresh.has_shapes && !op->held.has_shapes;
}

static void keep_better_rows(struct comparison *c, struct profile *profile,
                             const struct profile *table) {
    size_t kept = 0;
    vec_each (row, &profile->rows)
        if (!fresh_is_better(pair_of(c, row)))
            profile->rows.at[kept++] = *row;
    profile->rows.len = kept;
    vec_each (row, &table->rows)
        if (fresh_is_better(pair_of(c, row)))
            vec_push(&profile->rows, *row);
}

bool profile_absorb(struct profile *profile, const struct profile *table) {
    if (!profile_has_totals(table) ||
        memcmp(profile->total, table->total, sizeof table->total) != 0)
        return false;
    struct comparison c = {0};
    vec_each (row, &profile->rows)
        add_to_sums(&pair_of(&c, row)->held, row);
    vec_each (row, &table->rows)
        add_to_sums(&pair_of(&c, row)->fresh, row);
    bool is_same = !contradicts(&c);
    if (is_same)
        keep_better_rows(&c, profile, table);
    intern_free(&c.index);
    vec_free(&c.ops);
    return is_same;
}

/* PyTorch's own annotations, whose host rows `row_limit` may have hidden. */
static bool is_known_annotation(struct str name) {
    static const char *const starts[] = {"ProfilerStep",
                                         "Optimizer.",
                                         "DistributedDataParallel.",
                                         "DataParallel.",
                                         "FullyShardedDataParallel.",
                                         "FSDP::",
                                         "nccl:",
                                         "## Call Compiled",
                                         "Torch-Compiled Region"};
    for (size_t i = 0; i < ARRAY_LEN(starts); i++)
        if (str_starts(name, starts[i]))
            return true;
    return false;
}

static bool exceeds(double time, int64_t total) {
    return total > 0 && time > (double)total * 1.01;
}

/* An annotation has a copy on the device, which covers its kernels and the gaps between them. */
static enum scope scope_of(const struct profile *profile, const struct profile_row *row,
                           struct str name, const struct interner *host_names) {
    if (row->side == ON_HOST)
        return SCOPE_HOST;
    if (intern_find(host_names, name) != 0 || is_known_annotation(name))
        return SCOPE_OTHER;
    bool is_too_long =
        exceeds((double)row->measures.value[MEASURE_SELF], profile->total[ON_DEVICE]);
    return is_too_long ? SCOPE_OTHER : SCOPE_DEVICE;
}

static void add_missing_time(struct trace *trace, enum scope scope, int64_t total, double listed) {
    if (listed < (double)total * 0.99)
        table_add_gap(trace, scope, (double)total - listed);
}

void profile_add_summaries(const struct profile *profile, struct trace *trace) {
    struct interner host_names = {0};
    vec_each (row, &profile->rows)
        if (row->side == ON_HOST)
            intern(&host_names, trace_text(trace, row->name));
    double listed[SCOPE_COUNT] = {0};
    vec_each (row, &profile->rows) {
        struct str name = trace_text(trace, row->name);
        struct site site = {.signature = row->signature,
                            .scope = scope_of(profile, row, name, &host_names)};
        site_name(trace, &site, name);
        if (site.scope == SCOPE_DEVICE &&
            (str_starts(name, "Memcpy") || str_starts(name, "Memset")))
            site_set_kind(trace, &site, KIND_MEMORY);
        trace_add_summary(trace, &site, row->measures);
        listed[site.scope] += (double)row->measures.value[MEASURE_SELF];
    }
    intern_free(&host_names);
    add_missing_time(trace, SCOPE_HOST, profile->total[ON_HOST], listed[SCOPE_HOST]);
    add_missing_time(trace, SCOPE_DEVICE, profile->total[ON_DEVICE], listed[SCOPE_DEVICE]);
    if (exceeds(listed[SCOPE_DEVICE], profile->total[ON_DEVICE]))
        origin_note(trace->origins.at, FACT_NOTICE, REMARK_FACT,
                    str_of("The device rows exceed PyTorch's own total, so some are annotations "
                           "rather than kernels; print the table with row_limit=-1 to tell them."));
}
