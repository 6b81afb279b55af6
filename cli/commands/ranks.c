/* opstat ranks */
#include <inttypes.h>

#include "cli/present/inputs.h"
#include "cli/present/page/rank_chart.h"
#include "cli/present/rank_part.h"
#include "cli/present/rank_tables.h"
#include "cli/present/shortfalls.h"
#include "formats/numbers.h"

#define RANKS_SCHEMA "opstat-ranks/1"

enum { MOST_NAMED = 4 };

static void add_straggler(struct buf *text, const struct job *job, uint32_t rank) {
    const struct lateness *lateness = &job->lateness;
    double late = (double)lateness->of_ranks[rank].late;
    buf_printf(text, "Rank %" PRId64 " held the others up for ",
               job->matching.ranks->at[rank].rank);
    add_duration(text, late);
    if (lateness->usual_span > 0)
        buf_printf(text, ", %.0f%% of the time", percent_of(late, (double)lateness->usual_span));
    vec_each (cause, &job->causes.all)
        if (cause->rank == rank) {
            buf_printf(text, ", %s in %.*s", (double)cause->excess > late / 2 ? "mostly" : "partly",
                       STR_BRIEF(job_first_cause(job, rank)));
            break;
        }
    buf_putc(text, '.');
}

static int latest_first(const void *left, const void *right) {
    const struct rank_times *a = *(const struct rank_times *const *)left,
                            *b = *(const struct rank_times *const *)right;
    return a->late != b->late ? ORDER(b->late, a->late) : ORDER(a, b);
}

static void present_stragglers(struct document *document, const struct job *job) {
    const struct lateness *lateness = &job->lateness;
    VEC(const struct rank_times *) stragglers = {0};
    for (size_t rank = 0; rank < job->matching.ranks->len; rank++)
        if (lateness->of_ranks[rank].is_straggler)
            vec_push(&stragglers, &lateness->of_ranks[rank]);
    vec_sort(&stragglers, latest_first);
    struct buf text = {0};
    for (size_t i = 0; i < MIN(stragglers.len, MOST_NAMED); i++) {
        add_straggler(&text, job, (uint32_t)(stragglers.at[i] - lateness->of_ranks));
        vec_push(&document->headings, document_keep(document, &text));
    }
    if (stragglers.len > MOST_NAMED)
        vec_push(&document->headings,
                 document_printf(document, "So did %zu more.", stragglers.len - MOST_NAMED));
    if (stragglers.len == 0)
        vec_push(&document->headings,
                 lateness->blamed_meetings > 0
                     ? "No rank held the others up."
                     : "Too few collectives match to tell whether a rank was late.");
    if (stragglers.len > 0 && job->causes.approaches.len == 0)
        vec_push(&document->notes,
                 "To see what a straggler did, give its trace and that of another rank as files.");
    vec_free(&text);
    vec_free(&stragglers);
}

static size_t count_steps(const struct matching *matching) {
    struct tuples steps = {0};
    vec_each (meeting, &matching->meetings) {
        const uint32_t *step = &meeting_members(matching, meeting)->collective->step;
        if (*step != 0)
            tuples_number(&steps, step, 1);
    }
    size_t count = steps.count;
    tuples_free(&steps);
    return count;
}

static void present_evidence(struct document *document, const struct job *job) {
    const rank_list *ranks = job->matching.ranks;
    size_t steps = count_steps(&job->matching);
    struct buf text = {0};
    buf_puts(&text, "That rests on ");
    add_counted(&text, job->matching.meetings.len, "collective");
    if (steps > 0) {
        buf_puts(&text, " in ");
        add_counted(&text, steps, "step");
    }
    buf_printf(&text, " of %zu ranks%s.", ranks->len,
               steps == 1 ? ", and one step is thin evidence" : "");
    if (ranks_in_job(ranks) > ranks->len)
        buf_printf(&text,
                   " The job has %" PRIu32 ", and waiting for a missing rank looks like transfer.",
                   ranks_in_job(ranks));
    vec_push(&document->headings, document_keep(document, &text));
    vec_free(&text);
}

static void present_job(struct document *document, const struct settings *s, const struct job *job,
                        const struct tally *tally) {
    if (job->matching.meetings.len == 0) {
        present_inputs(document, "", tally->origins.at, tally->origins.len, false);
        vec_push(&document->headings,
                 "No collective can be matched between the ranks, so none can be blamed.");
        return;
    }
    present_stragglers(document, job);
    present_evidence(document, job);
    present_rank_tables(document, s, job);
    vec_push(&document->notes, "A slow link looks like transfer, and an overloaded host makes a "
                               "rank late for no op's fault. Sends and receives are left out.");
    if (s->format->shows_charts)
        present_rank_chart(document, &job->lateness, tally);
}

static void warn_of_gaps(struct tally *tally, const rank_list *ranks) {
    bool *has_rank = mem_alloc(tally->origins.len, sizeof *has_rank), has_collectives = false;
    vec_each (record, ranks) {
        has_rank[record->origin] = true;
        has_collectives |= record->collectives.len > 0;
    }
    for (size_t i = 0; i < tally->origins.len; i++)
        if (!has_rank[i] && !tally->origins.at[i].has_rank)
            warn(&tally->warnings, WARN_SKIPPED_FILE, "%s: it does not say which rank it is of",
                 tally->origins.at[i].path);
    if (!has_collectives)
        warn(&tally->warnings, WARN_NO_SPANS,
             "there are no collectives; record PyTorch with the CPU's activity, and for NCCL with "
             "CUDA's too");
    free(has_rank);
}

static void write_ranks(struct work *work, struct tally *tally, const struct job *job) {
    struct settings *s = work->settings;
    const rank_list *ranks = tally_state(tally, &collectives_analysis);
    struct document document = {.has_named_tables = true, .page.leads_with_charts = true};
    present_head(&document, job ? RANKS_SCHEMA : PART_SCHEMA, s,
                 job ? &tally->origins : &(origin_list){0});
    if (job)
        present_job(&document, s, job, tally);
    else
        present_rank_part(&document, ranks, tally);
    warn_of_gaps(tally, ranks);
    struct report report = report_without_tables(&s->query, tally, BIT(SCOPE_HOST));
    collect_input_warnings(&work->warnings, &report, false);
    work_write(work, &document);
    document_free(&document);
}

static void answer(struct work *work, struct tally *tally) {
    const rank_list *ranks = tally_state(tally, &collectives_analysis);
    bool is_part = chosen(&work->settings->choices, OPT_PART);
    struct job job = {0};
    if (ranks->len < (is_part ? 1 : 2))
        error_set(work->err,
                  "ranks needs the PyTorch traces of %s, and the inputs have %zu; a trace states "
                  "its rank if "
                  "torch.distributed was initialised before the profiler began",
                  is_part ? "a rank or more" : "two ranks or more", ranks->len);
    else if (is_part || job_study(&job, work, tally))
        write_ranks(work, tally, is_part ? NULL : &job);
    job_free(&job);
}

static bool run_ranks(struct work *work) {
    struct settings *s = work->settings;
    if (chosen(&s->choices, OPT_PART))
        s->format = format_for_path(str_of(".json"));
    s->query.needs_timeline_for = "`opstat ranks`";
    collectives_add(&s->query);
    struct tally tally = {0};
    if (work_begin(work) && work_gather(work, 0, &tally))
        answer(work, &tally);
    tally_free(&tally);
    return !failed(work->err);
}

const struct command ranks_command = {
    "ranks",
    "[OPTION]... INPUT...",
    "which rank holds the others up?",
    .examples = "  opstat ranks traces/ -w 1\n"
                "  opstat ranks --part /scratch/traces -o parts/node1.json\n",
    .run = run_ranks,
    .option_groups = BIT(OPTIONS_GROUPING) | BIT(OPTIONS_TOP) | SELECTING_OPTIONS |
                     BIT(OPTIONS_RANKS) | WRITING_OPTIONS,
    .without_defaults = BIT(OPTIONS_GROUPING) | BIT(OPTIONS_TOP),
    .own_help = (const struct own_help[]){{"by", "collective, or collective,bytes"},
                                          {"top", "show N causes of each straggler (5 in text)"},
                                          {0}},
    .default_by = "op",
    .own_keys = (const char *const[]){"collective", "bytes", NULL},
    .may_be_an_input = true,
};
