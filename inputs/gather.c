#include "inputs/gather.h"

#include <math.h>

#include "base/pipeline.h"
#include "inputs/redundancy.h"
#include "inputs/skipped.h"
#include "inputs/threads.h"
#include "parser/read.h"
#include "parser/registry.h"
#include "parser/saved_inputs.h"
#include "stats/fold_trace.h"
#include "trace/parts.h"

/* The traces of one file, and what went wrong with them. It must not move. */
struct reading {
    struct input_file *file;
    struct trace trace;
    struct error err;
};

/* The work on one recording. */
struct job {
    const struct gathering *gathering;
    struct recording *recording;
    struct tally tally;
    struct reading *timeline; /* that further files of the recording are added to; may be NULL */
    origin_list absorbed;     /* those files */
    /* It waits to learn its files' names, if it is a saved report, or else whether it counts. */
    struct reading *unfolded;
};
typedef VEC(struct job) job_list;

struct gathering {
    struct recording *recordings;
    size_t count, taken;
    double all_bytes;
    struct read_options options;
    const struct query *query;
    struct tally *tally;
    struct error *err;

    struct neighbours neighbours;
    struct skipped_files skipped;
    job_list waiting;  /* from the first that is not folded on, so that the order holds */
    job_list doubtful; /* those that may be redundant */
};

static void reading_free(struct reading *reading) {
    if (reading)
        trace_free(&reading->trace);
    free(reading);
}

static void release_job(MAYBE_UNUSED void *context, void *slot) {
    struct job *job = slot;
    tally_free(&job->tally);
    reading_free(job->unfolded);
    job->unfolded = NULL;
}

static bool take_recording(void *context, void *slot) {
    struct gathering *g = context;
    if (g->taken == g->count)
        return false;
    *(struct job *)slot = (struct job){g, &g->recordings[g->taken++]};
    return true;
}

/* Each file gets threads by its share of the bytes, so one large file among small ones has all. */
static struct read_options options_for(const struct gathering *g, const struct input_file *file) {
    struct read_options options = g->options;
    if (!g->query->is_streamed && file->size > 0 && (double)file->size < g->all_bytes)
        options.tuning.threads =
            (unsigned)ceil(options.tuning.threads * ((double)file->size / g->all_bytes));
    return options;
}

static void note_contents(struct contents *contents, const struct trace *trace) {
    if (contents->format)
        return;
    const char *format = trace->saved ? saved_reader.name : trace->origins.at->format;
    *contents = (struct contents){str_copy(str_of(format)), trace->sums_up, trace->is_excerpt,
                                  trace->precedence, saved_report_copy(trace->saved)};
    for (size_t i = 0; trace->saved && i < trace->origins.len; i++)
        contents->runs += trace->origins.at[i].runs;
    for (size_t i = 0; trace->saved && i < trace->summaries.len; i++) {
        const struct summary *summary = &trace->summaries.at[i];
        contents->self[trace->sites.at[summary->site].scope] +=
            (double)summary_measures(trace, summary).value[MEASURE_SELF];
    }
}

/* Folds the file's traces into the job's tally if all goes well, and frees the reading. */
static void fold_reading(struct job *job, struct reading *reading) {
    struct tally all = {0};
    for (struct trace *each = &reading->trace; each && !failed(&reading->err); each = each->next) {
        struct tally own;
        fold_trace(each, job->gathering->query, &own);
        tally_merge(&all, &own);
    }
    if (failed(&reading->err)) {
        file_set_problem(reading->file, reading->err.kind, "%s", reading->err.text);
        warnings_merge(&job->tally.warnings, &all.warnings);
        tally_free(&all);
    } else {
        tally_merge(&job->tally, &all);
    }
    reading_free(reading);
}

/* The files of one timeline share a clock and their launches, so they become one trace. It is named
 * after a file that has a device. */
static void add_to_timeline(struct job *job, struct reading *reading) {
    struct reading *whole = job->timeline, *part = reading;
    if (!whole || !trace_has_scope(&whole->trace, SCOPE_DEVICE)) {
        part = whole;
        whole = job->timeline = reading;
    }
    if (!part)
        return;
    trace_absorb(&whole->trace, &part->trace);
    vec_push(&job->absorbed, origin_copy(part->trace.origins.at));
    reading_free(part);
}

static void join_files(struct job *job) {
    struct tally *tally = &job->tally;
    if (job->timeline)
        fold_reading(job, job->timeline);
    bool has_runs = false;
    vec_each (origin, &tally->origins)
        has_runs |= origin->runs > 0;
    size_t files = 0;
    vec_each (file, &job->recording->files)
        files += file_counts(*file);
    if (files > 1 && !has_runs)
        tally_join(tally, NULL);
    vec_each (origin, &job->absorbed) {
        origin->part_of = (uint32_t)tally->origins.len;
        if (tally->origins.len > 0)
            vec_push(&tally->origins, origin_copy(origin));
    }
    origins_free(&job->absorbed);
}

static bool read_file(void *context, struct input_file *file) {
    struct job *job = context;
    const struct gathering *g = job->gathering;
    struct reading *reading = mem_alloc(1, sizeof *reading);
    reading->file = file;
    struct trace *trace = &reading->trace;
    trace_init(trace, file->path, &g->query->request, &reading->err);
    struct read_options options = options_for(g, file);
    trace_read(trace, &options);
    /* A file that the user names and that is of a known format may be empty. */
    if (reading->err.kind == ERROR_NO_DATA && !file->found && !options.format)
        reading->err = (struct error){0};
    bool is_read = !failed(&reading->err);
    if (is_read || reading->err.kind == ERROR_INCOMPLETE || trace->precedence != BEFORE_ALL_FORMATS)
        note_contents(&job->recording->contents, trace);
    if (!is_read) /* a file cut too short to be known must still fail a gate */
        warning_merge(&job->tally.warnings.of[WARN_TRUNCATED], &trace->warnings.of[WARN_TRUNCATED]);

    bool names_matter = g->count > 1 && set_has(query_keys(g->query), KEY_FILE);
    bool is_part = recording_prefix(str_of(file->path)).at && !trace->is_table && !trace->next;
    bool must_wait = g->query->is_streamed ? may_be_redundant(&g->neighbours, job->recording)
                                           : trace->saved && names_matter;
    if (is_read && must_wait && !job->unfolded)
        job->unfolded = reading;
    else if (is_read && is_part)
        add_to_timeline(job, reading);
    else
        fold_reading(job, reading);
    return is_read;
}

static void read_recording(MAYBE_UNUSED void *context, void *slot) {
    struct job *job = slot;
    recording_read(job->recording, read_file, job);
    join_files(job);
    struct contents *contents = &job->recording->contents;
    for (size_t i = 0; !contents->saved && i < job->tally.origins.len; i++)
        contents->runs += job->tally.origins.at[i].runs;
    for (enum scope scope = 0; !contents->saved && scope < SCOPE_COUNT; scope++)
        contents->self[scope] = job->tally.scopes[scope].self;
}

/* A directory goes on without a file, unless that is of a known format and wrong. */
static bool pass_over(struct gathering *g, const struct recording *recording,
                      const struct input_file *file) {
    struct tally *tally = g->tally;
    const struct input_file *stand_in = recording_stand_in(recording, file);
    if (stand_in && file->state == FILE_FAILED) {
        warn(&tally->warnings, WARN_SKIPPED_FILE, "%s: %s; its copy %s is read instead", file->path,
             file->problem_text, stand_in->path);
        return true;
    }
    if (!file->found || file->problem == ERROR_INVALID)
        return error_set(g->err, "%s: %s", file->path, file->problem_text);
    skipped_add(&g->skipped, file);
    bool may_hide_time = file->problem == ERROR_UNREADABLE || file->problem == ERROR_INCOMPLETE;
    if (may_hide_time && !tally->unreadable) {
        struct buf text = {0};
        buf_printf(&text, "%s: %s", file->path, file->problem_text);
        tally->unreadable = buf_detach(&text);
    }
    return true;
}

/* Adds what counts of a job to the tally, and releases the job. */
static bool merge_job(struct gathering *g, struct job *job) {
    for (size_t i = 0; i < job->recording->files.len && !failed(g->err); i++) {
        const struct input_file *file = job->recording->files.at[i];
        if (file->state != FILE_REPEATED && file->problem != ERROR_NONE)
            pass_over(g, job->recording, file);
        else if (file->state == FILE_REPEATED && file->unpacked &&
                 file->unpacked->state == FILE_READ)
            warn(&g->tally->warnings, WARN_SKIPPED_FILE, "%s: a compressed copy of %s", file->path,
                 file->unpacked->path);
    }
    tally_merge(g->tally, &job->tally);
    release_job(g, job);
    return !failed(g->err);
}

static bool commit_job(void *context, void *slot) {
    struct gathering *g = context;
    struct job *job = slot;
    job_list *list = &g->waiting;
    if (may_be_redundant(&g->neighbours, job->recording)) {
        list = &g->doubtful;
    } else {
        job->recording->is_accepted = file_counts(recording_main_file(job->recording));
        if (!job->unfolded && g->waiting.len == 0)
            return merge_job(g, job);
    }
    vec_push(list, *job);
    *job = (struct job){0};
    return true;
}

static void settle_doubt(struct gathering *g, struct job *job) {
    struct recording *recording = job->recording;
    const char *why = why_redundant(&g->neighbours, recording);
    if (why) {
        bool gives_way = recording->contents.precedence != BEFORE_ALL_FORMATS;
        vec_each (file, &recording->files)
            if ((*file)->state == FILE_READ || (*file)->problem == ERROR_INCOMPLETE || gives_way)
                file_set_problem(*file, ERROR_UNRECOGNISED, "%s", why);
        release_job(g, job);
    }
    recording->is_accepted = file_counts(recording_main_file(recording));
}

/* Each is settled after all that it could give way to. */
static void settle_doubts(struct gathering *g) {
    for (enum precedence turn = 0; turn < PRECEDENCE_COUNT; turn++)
        vec_each (job, &g->doubtful)
            if (!job->recording->contents.saved && job->recording->contents.precedence == turn)
                settle_doubt(g, job);
    vec_each (job, &g->doubtful) {
        if (job->recording->contents.saved)
            settle_doubt(g, job);
        vec_push(&g->waiting, *job);
    }
    vec_free(&g->doubtful);
}

/* The paths that several saved reports name as their inputs. */
static struct interner find_shared_paths(const job_list *jobs) {
    struct interner named = {0}, shared = {0};
    vec_each (job, jobs) {
        uint32_t named_before = intern_count(&named);
        const struct saved_report *saved = job->unfolded ? job->unfolded->trace.saved : NULL;
        for (size_t i = 0; saved && i < saved->sources.len; i++) {
            struct str path = str_of(saved->sources.at[i].path);
            if (intern(&named, path) <= named_before)
                intern(&shared, path);
        }
    }
    intern_free(&named);
    return shared;
}

static void merge_waiting(struct gathering *g) {
    struct interner shared_paths = find_shared_paths(&g->waiting);
    vec_each (job, &g->waiting) {
        if (job->unfolded) {
            if (job->unfolded->trace.saved)
                saved_qualify_paths(&job->unfolded->trace, &shared_paths);
            fold_reading(job, job->unfolded);
            job->unfolded = NULL;
        }
        merge_job(g, job);
    }
    vec_free(&g->waiting);
    intern_free(&shared_paths);
}

bool gather(struct recording *recordings, size_t count, const struct read_options *options,
            const struct query *query, struct tally *tally, struct error *err) {
    struct gathering g = {recordings,
                          count,
                          .options = *options,
                          .query = query,
                          .tally = tally,
                          .err = err,
                          .neighbours = {recordings, count}};
    g.options.tuning.threads = threads_within_limits(options->tuning.threads);
    for (size_t i = 0; i < count; i++)
        vec_each (file, &recordings[i].files)
            g.all_bytes += (*file)->repeats.len == 0 ? (double)(*file)->size : 0;
    neighbours_init(&g.neighbours);
    struct pipeline steps = {&g,         sizeof(struct job), take_recording, read_recording,
                             commit_job, release_job};
    pipeline_run(&steps, query->is_streamed ? 1 : (unsigned)MIN(g.options.tuning.threads, count));
    settle_doubts(&g);
    merge_waiting(&g);
    skipped_finish(&g.skipped, &tally->warnings);
    neighbours_free(&g.neighbours);
    return !failed(err) && tally_finish(tally, err);
}
