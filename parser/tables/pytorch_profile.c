#include "parser/tables/pytorch_profile.h"

#include <math.h>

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

static double self_of(const struct profile_row *row) {
    return (double)row->measures.value[MEASURE_SELF];
}

/* An annotation has a copy on the device, which covers its kernels and the gaps between them. It
 * has a host row of the same name, but so has a kernel that a compiler launches under its name. */
enum device_row { IS_KERNEL, IS_ANNOTATION, MAY_BE_EITHER, DEVICE_ROW_KINDS };

struct device_rows {
    const struct profile *profile;
    const struct trace *trace;
    struct interner host_names;
    double times[DEVICE_ROW_KINDS];
};

static enum device_row kind_of(const struct device_rows *d, const struct profile_row *row) {
    struct str name = trace_text(d->trace, row->name);
    if (is_known_annotation(name) || exceeds(self_of(row), d->profile->total[ON_DEVICE]))
        return IS_ANNOTATION;
    bool has_host_row = intern_find(&d->host_names, name) != 0;
    return has_host_row && !str_starts(name, "triton_") ? MAY_BE_EITHER : IS_KERNEL;
}

/* Whether the kernels fall short of the footer's total by just this time. */
static bool completes_total(const struct device_rows *d, double time) {
    double total = (double)d->profile->total[ON_DEVICE], missing = total - d->times[IS_KERNEL];
    return missing > total / 500 && fabs(missing - time) <= total / 500;
}

static enum scope scope_of(const struct device_rows *d, const struct profile_row *row) {
    if (row->side == ON_HOST)
        return SCOPE_HOST;
    if (kind_of(d, row) != MAY_BE_EITHER)
        return kind_of(d, row) == IS_KERNEL ? SCOPE_DEVICE : SCOPE_OTHER;
    bool is_needed =
        completes_total(d, d->times[MAY_BE_EITHER]) || completes_total(d, self_of(row));
    return is_needed ? SCOPE_DEVICE : SCOPE_OTHER;
}

static void add_row(struct trace *trace, const struct profile_row *row, enum scope scope,
                    double listed[static SCOPE_COUNT]) {
    struct str name = trace_text(trace, row->name);
    struct site site = {.signature = row->signature, .scope = scope};
    site_name(trace, &site, name);
    if (scope == SCOPE_DEVICE && (str_starts(name, "Memcpy") || str_starts(name, "Memset")))
        site_set_kind(trace, &site, KIND_MEMORY);
    trace_add_summary(trace, &site, row->measures);
    listed[scope] += self_of(row);
}

/* For a table that lists no kernels, the ops that launched them stand in. */
static void add_device_time_of_ops(const struct profile *profile, struct trace *trace,
                                   double listed[static SCOPE_COUNT]) {
    vec_each (row, &profile->rows) {
        if (row->side != ON_HOST || row->device_self <= 0)
            continue;
        struct profile_row own = {row->name, row->signature, ON_DEVICE};
        measures_set(&own.measures, MEASURE_TOTAL, row->device_self);
        measures_set(&own.measures, MEASURE_SELF, row->device_self);
        if (set_has(row->measures.known, MEASURE_CALLS))
            measures_set(&own.measures, MEASURE_CALLS, row->measures.value[MEASURE_CALLS]);
        add_row(trace, &own, SCOPE_DEVICE, listed);
    }
    if (listed[SCOPE_DEVICE] > 0)
        origin_notice(
            trace->origins.at, REMARK_FACT,
            "The table lists no kernels, so the device's rows are the ops that launched them.");
}

static void add_missing_time(struct trace *trace, enum scope scope, int64_t total, double listed) {
    if (listed < (double)total * 0.99)
        table_add_gap(trace, scope, (double)total - listed);
}

void profile_add_summaries(const struct profile *profile, struct trace *trace) {
    struct device_rows d = {profile, trace};
    vec_each (row, &profile->rows)
        if (row->side == ON_HOST)
            intern(&d.host_names, trace_text(trace, row->name));
    vec_each (row, &profile->rows)
        if (row->side == ON_DEVICE)
            d.times[kind_of(&d, row)] += self_of(row);
    double listed[SCOPE_COUNT] = {0};
    vec_each (row, &profile->rows) {
        enum scope scope = scope_of(&d, row);
        add_row(trace, row, scope, listed);
    }
    intern_free(&d.host_names);
    if (listed[SCOPE_DEVICE] == 0)
        add_device_time_of_ops(profile, trace, listed);
    add_missing_time(trace, SCOPE_HOST, profile->total[ON_HOST], listed[SCOPE_HOST]);
    add_missing_time(trace, SCOPE_DEVICE, profile->total[ON_DEVICE], listed[SCOPE_DEVICE]);
    if (exceeds(listed[SCOPE_DEVICE], profile->total[ON_DEVICE]))
        origin_note(trace->origins.at, FACT_NOTICE, REMARK_FACT,
                    str_of("The device rows exceed PyTorch's own total, so some are annotations "
                           "rather than kernels; print the table with row_limit=-1 to tell them."));
}
