#include "cli/inputs/gather.h"

#include <math.h>

#include "base/pipeline.h"
#include "cli/inputs/ledger.h"
#include "cli/inputs/threads.h"
#include "parser/read.h"
#include "parser/tables/repeats.h"
#include "stats/fold_trace.h"
#include "trace/export.h"

struct job {
    struct input *input;
    struct tally tally;
    struct provenance provenance;
    const char *timeline_format; /* if it is a table that may sum up such a timeline */
    bool is_export;
    struct error err;
};

struct gathering {
    struct input *inputs;
    size_t count, taken;
    double all_bytes;
    const struct read_options *options;
    const struct query *query;
    struct tally *tally;
    struct error *err;

    struct ledger ledger;
    VEC(struct job) held_back; /* those that may only repeat other inputs */
    struct interner named_paths,
        shared_paths; /* that one saved report names, and that several do */
};

static bool take_input(void *context, void *slot) {
    struct gathering *g = context;
    if (g->taken == g->count)
        return false;
    *(struct job *)slot = (struct job){.input = &g->inputs[g->taken++]};
    return true;
}

static void release_job(MAYBE_UNUSED void *context, void *slot) {
    struct job *job = slot;
    tally_free(&job->tally);
    origins_free(&job->provenance.sources);
}

/* Each file gets threads by its share of the bytes, so one large file among small ones has all. */
static struct read_options options_for(const struct gathering *g, const struct input *input) {
    struct read_options options = *g->options;
    if (input->size > 0)
        options.tuning.threads =
            (unsigned)ceil(options.tuning.threads * ((double)input->size / g->all_bytes));
    return options;
}

/* Returns whether it could be read, even if it then did not suit the query. */
static bool read_file(const struct gathering *g, struct job *job, const char *path) {
    struct trace trace;
    trace_init(&trace, path, &g->query->request, &job->err);
    struct read_options options = options_for(g, job->input);
    trace_read(&trace, &options);
    /* A file that the user names and that is of a known format may be empty. */
    if (job->err.kind == ERROR_NO_DATA && !job->input->found && !options.format)
        job->err = (struct error){0};
    job->provenance = provenance_take(&trace);
    bool is_read = !failed(&job->err);
    if (is_read) {
        job->timeline_format = table_timeline_format(trace.origins.at[0].format);
        job->is_export = strcmp(trace.origins.at[0].format, EXPORT_FORMAT) == 0;
    }
    for (struct trace *each = &trace; each && !failed(&job->err); each = each->next) {
        struct tally own = {0};
        fold_trace(each, g->query, &own);
        tally_merge(&job->tally, &own);
    }
    if (!is_read) { /* a file cut too short to be known must still fail a gate */
        job->tally.warnings.of[WARN_TRUNCATED] = trace.warnings.of[WARN_TRUNCATED];
        trace.warnings.of[WARN_TRUNCATED] = (struct warning){0};
    }
    bool is_huge = trace.sites.len >= MEM_MANY_BLOCKS;
    trace_free(&trace);
    if (is_huge)
        mem_give_back();
    return is_read;
}

static void read_input(void *context, void *slot) {
    const struct gathering *g = context;
    struct job *job = slot;
    const struct input *input = job->input;
    if (input->problem != ERROR_NONE)
        error_set_kind(&job->err, input->problem, "%s", input->problem_text);
    else if (read_file(g, job, input->path))
        return;
    vec_each (copy, &input->copies) {
        struct job instead = {job->input};
        if (read_file(g, &instead, *copy)) {
            warn(&instead.tally.warnings, WARN_SKIPPED_FILE, "%s: %s; its copy %s is read instead",
                 input->path, job->err.text, *copy);
            release_job(NULL, job);
            *job = instead;
            return;
        }
        release_job(NULL, &instead);
    }
}

static void skip(struct gathering *g, struct job *job, const char *why) {
    job->input->skipped = true;
    warn(&g->tally->warnings, WARN_SKIPPED_FILE, "%s: %s", job->input->path, why);
}

static bool pass_over_failure(struct gathering *g, struct job *job) {
    if (!job->input->found || job->err.kind == ERROR_INVALID)
        return error_set(g->err, "%s: %s", job->input->path, job->err.text);
    skip(g, job, job->err.text);
    warnings_merge(&g->tally->warnings, &job->tally.warnings);
    if (job->err.kind == ERROR_UNREADABLE && !g->tally->unreadable) {
        error_locate(&job->err, "%s", job->input->path);
        g->tally->unreadable = str_copy(str_of(job->err.text));
    }
    return true;
}

static void note_named_paths(struct gathering *g, const origin_list *sources) {
    uint32_t named_before = intern_count(&g->named_paths);
    vec_each (source, sources)
        if (intern(&g->named_paths, str_of(source->path)) <= named_before)
            intern(&g->shared_paths, str_of(source->path));
}

static void note_extent(struct ledger *ledger, size_t input, const struct tally *tally) {
    struct extent *extent = &ledger->extents[input];
    vec_each (origin, &tally->origins) {
        extent->format = intern(&ledger->formats, str_of(origin->format));
        extent->runs += origin->runs;
        extent->is_saved |= origin->saved.report != NULL;
    }
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        extent->self[scope] = tally->scopes[scope].self;
}

static size_t index_of(const struct gathering *g, const struct job *job) {
    return (size_t)(job->input - g->inputs);
}

static bool accept(struct gathering *g, struct job *job) {
    if (failed(&job->err))
        return pass_over_failure(g, job);
    note_named_paths(g, &job->provenance.sources);
    note_extent(&g->ledger, index_of(g, job), &job->tally);
    tally_merge(g->tally, &job->tally);
    return true;
}

static bool merge_input(void *context, void *slot) {
    struct gathering *g = context;
    struct job *job = slot;
    bool may_repeat = job->timeline_format || job->is_export ||
                      ledger_has_sources(&g->ledger, index_of(g, job), &job->provenance);
    if (job->input->found && may_repeat) {
        vec_push(&g->held_back, *job);
        *job = (struct job){0};
        return true;
    }
    bool ok = accept(g, job);
    release_job(g, job);
    return ok;
}

/* NULL if it does not. */
static const char *why_it_repeats(const struct gathering *g, const struct job *job) {
    if (job->is_export)
        return ledger_has_original_beside(&g->ledger, index_of(g, job))
                   ? "an export beside what it may be a part of; name it to read it too"
                   : NULL;
    if (job->timeline_format)
        return ledger_has_beside(&g->ledger, index_of(g, job), job->timeline_format)
                   ? "a table of sums beside its profiler's timeline; name it to read it too"
                   : NULL;
    return ledger_is_repeated_by(&g->ledger, index_of(g, job), &job->provenance)
               ? "a saved report of inputs that are read too"
               : NULL;
}

static void settle_held_back(struct gathering *g) {
    vec_each (job, &g->held_back) {
        const char *why = why_it_repeats(g, job);
        if (why)
            skip(g, job, why);
        else if (!failed(g->err))
            accept(g, job);
        release_job(g, job);
    }
    vec_free(&g->held_back);
}

static void read_all(struct gathering *g) {
    ledger_init(&g->ledger, g->inputs, g->count);
    g->taken = 0;
    struct pipeline steps = {g,          sizeof(struct job), take_input,
                             read_input, merge_input,        release_job};
    pipeline_run(&steps, (unsigned)MIN(g->options->tuning.threads, g->count));
    settle_held_back(g);
    ledger_free(&g->ledger);
}

/* Only once all are read is it known which paths need their report's name in front. */
static bool must_read_again(const struct gathering *g) {
    for (size_t i = 0; i < g->count; i++)
        if (!g->inputs[i].found && !g->inputs[i].is_regular)
            return false;
    return intern_count(&g->shared_paths) > 0 && set_has(query_keys(g->query), KEY_FILE);
}

bool gather(struct input *inputs, size_t count, const struct read_options *options,
            const struct query *query, struct tally *tally, struct error *err) {
    struct read_options fitted = *options;
    fitted.tuning.threads = threads_within_limits(options->tuning.threads);
    struct tally all = {0};
    struct gathering g = {inputs,         count,         .options = &fitted,
                          .query = query, .tally = &all, .err = err};
    for (size_t i = 0; i < count; i++)
        g.all_bytes += (double)inputs[i].size;
    read_all(&g);
    struct interner shared_paths = {0};
    if (!failed(err) && must_read_again(&g)) {
        shared_paths = g.shared_paths;
        g.shared_paths = (struct interner){0};
        fitted.shared_paths = &shared_paths;
        tally_free(&all);
        read_all(&g);
    }
    tally_merge(tally, &all);
    intern_free(&shared_paths);
    intern_free(&g.shared_paths);
    intern_free(&g.named_paths);
    return !failed(err);
}
