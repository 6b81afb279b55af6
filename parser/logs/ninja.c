/* Ninja's .ninja_log: a line for each output of each job, with the builds one after another. */
#include "parser/io/lines.h"
#include "parser/reader.h"

#define HEADING "# ninja log v"

enum { OLDEST_VERSION = 5, NEWEST_VERSION = 7 };

struct job {
    int64_t start, end; /* since its build began */
    int64_t mtime;
    struct str output, command_hash;
};

/* The latest job that made an output. Both count from 1. */
struct maker {
    uint32_t job, build;
};

struct ninja_log {
    struct trace *trace;
    span_list jobs;
    struct job previous;        /* without its texts */
    struct interner identities; /* of jobs: their times and their command */
    VEC(uint32_t) latest_jobs;  /* by identity */
    VEC(struct maker) makers;   /* by output, as a string of the trace */
    struct buf scratch;

    /* Of the builds that seem to begin before any output is made again. */
    bool has_repeat;
    uint32_t first_builds,
        backward_builds; /* those whose first file is older than the one before */
};

static bool take_time(struct str *line, int64_t *out) {
    return decimal_read(str_split(line, '\t'), SCALE_MS, out) && *out >= 0;
}

static bool read_job(struct str line, struct job *job) {
    if (!take_time(&line, &job->start) || !take_time(&line, &job->end))
        return false;
    decimal_count(str_split(&line, '\t'), &job->mtime);
    job->output = str_split(&line, '\t');
    job->command_hash = line;
    return job->output.len > 0 && line.len > 0 && !str_find(line, "\t") && job->start <= job->end;
}

static uint32_t *latest_job_like(struct ninja_log *r, const struct job *job) {
    r->scratch.len = 0;
    buf_add(&r->scratch, BYTES_OF(job->start));
    buf_add(&r->scratch, BYTES_OF(job->end));
    buf_add(&r->scratch, job->command_hash);
    uint32_t identity = intern(&r->identities, buf_str(&r->scratch));
    return vec_slot(&r->latest_jobs, identity);
}

static uint32_t site_of(struct trace *trace, uint32_t output) {
    uint32_t index;
    struct site *site = trace_find_site(trace, SITES_OF_READER, BYTES_OF(output), &index);
    if (site) {
        site_name(trace, site, trace_text(trace, output));
        site->is_flat = true;
        site->track = trace_track_of(trace, site, true);
    }
    return index;
}

static void begin_build(struct ninja_log *r, const struct job *first, uint64_t line) {
    vec_push(&r->trace->run_places, line);
    if (r->has_repeat)
        return;
    r->first_builds++;
    r->backward_builds += first->mtime < r->previous.mtime;
}

/* Ninja logs a job as it ends, and makes each output once in a build. */
static void add_job(struct ninja_log *r, const struct job *job, uint64_t line) {
    struct trace *trace = r->trace;
    uint32_t output = trace_string(trace, job->output), *alike = latest_job_like(r, job);
    struct maker *maker = vec_slot(&r->makers, output);
    bool is_further_output = *alike != 0 && maker->job != *alike;
    if (!is_further_output) {
        r->has_repeat |= maker->job != 0;
        if (job->end < r->previous.end || maker->build == trace->run_places.len)
            begin_build(r, job, line);
        vec_push(&r->jobs,
                 (struct span){job->start, job->end - job->start, line, site_of(trace, output)});
        r->previous = (struct job){job->start, job->end, job->mtime};
        *alike = (uint32_t)r->jobs.len;
    }
    *maker = (struct maker){*alike, (uint32_t)trace->run_places.len};
}

static bool take_line(void *context, const struct line *line, struct error *err) {
    struct ninja_log *r = context;
    struct str text = line->text;
    int64_t version;
    if (str_strip_prefix(&text, HEADING) && decimal_count(text, &version))
        return (version >= OLDEST_VERSION && version <= NEWEST_VERSION) ||
               error_set_kind(err, ERROR_UNRECOGNISED,
                              "this is version %.*s of Ninja's log, and opstat reads %d to %d",
                              STR_BRIEF(text), OLDEST_VERSION, NEWEST_VERSION);
    struct job job = {0};
    if (read_job(line->text, &job))
        add_job(r, &job, line->number);
    else if (line->unfinished)
        trace_warn(r->trace, WARN_TRUNCATED, line->number, "the file ends inside this line");
    else if (line->text.len > 0)
        trace_warn(r->trace, WARN_BAD_EVENT, line->number, "skipped a line that is no job: %.*s",
                   STR_BRIEF(line->text));
    return !failed(err);
}

/* Now and then, and whenever Meson or CMake regenerates, Ninja rewrites its log with the latest job
 * of each output in any order. That looks like many builds, but true ones go forward in time. */
static void join_shuffled_builds(struct ninja_log *r) {
    struct trace *trace = r->trace;
    if (r->backward_builds < 2 || r->backward_builds < r->first_builds / 4)
        return;
    uint64_t *places = trace->run_places.at;
    size_t later = trace->run_places.len - r->first_builds;
    memmove(places + 1, places + r->first_builds, later * sizeof *places);
    trace->run_places.len = 1 + later;
    origin_notice(trace->origins.at, REMARK_FACT,
                  "Ninja has rewritten this log. Run 1 is what it kept, which is the latest job of "
                  "each output, and may mix several builds.");
}

/* Each build has a clock of its own, so it is put after the one before. */
static void line_up_builds(struct ninja_log *r) {
    struct trace *trace = r->trace;
    int64_t build_start = 0, end = 0;
    size_t next_build = 0;
    vec_each (job, &r->jobs) {
        if (next_build < trace->run_places.len && job->place == trace->run_places.at[next_build]) {
            build_start = end;
            next_build++;
        }
        if (!span_shift(job, build_start)) {
            trace_warn(trace, WARN_BAD_EVENT, job->place,
                       "skipped a job whose times are too large");
            continue;
        }
        end = MAX(end, span_end(job));
        vec_push(&trace->tracks.at[span_site(trace, job)->track].spans, *job);
    }
}

static void read_log(struct source *src, MAYBE_UNUSED const struct read_options *options,
                     struct trace *trace) {
    struct ninja_log r = {trace};
    trace->place_unit = PLACE_LINE;
    lines_read(src, take_line, &r, trace->err);
    if (r.jobs.len == 0)
        error_set_kind(trace->err, ERROR_NO_DATA, "it holds no job of Ninja's");
    join_shuffled_builds(&r);
    line_up_builds(&r);
    vec_free(&r.jobs);
    intern_free(&r.identities);
    vec_free(&r.latest_jobs);
    vec_free(&r.makers);
    vec_free(&r.scratch);
}

static bool is_own_line(struct str text) {
    return text.len > 0 && is_digit(text.at[0]) && str_find(text, "\t");
}

static enum likeness probe(struct str head) {
    return str_starts(str_trim_start(head), HEADING) ? CERTAIN : UNLIKE;
}

const struct reader ninja_reader = {BUILD_LOG_FORMAT, "Ninja's .ninja_log",
                                    .probe = probe,   .is_own_line = is_own_line,
                                    .read = read_log, .precedence = AFTER_ALL_FORMATS};
