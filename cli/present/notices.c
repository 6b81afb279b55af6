#include "cli/present/notices.h"

#include <inttypes.h>

#include "cli/present/devices.h"
#include "formats/numbers.h"
#include "stats/analyses/autograd_wait.h"
#include "stats/report/run_series.h"
#include "stats/series.h"

static void add_hidden_scopes(struct buf *text, const struct report *report) {
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
        const struct scope_tally *all = &report->tally->scopes[scope];
        /* `other` has the profiler's own spans and copies of annotations, which are no work. */
        if (!all->has_spans || set_has(report->shown_scopes, scope) || scope == SCOPE_OTHER)
            continue;
        buf_printf(text, "%s%s (", text->len == 0 ? "Hidden scopes: " : ", ", scope_names[scope]);
        add_counted(text, (uint64_t)all->calls, "span");
        buf_putc(text, ')');
    }
    if (text->len > 0)
        buf_puts(text, "; --scope all shows them.");
}

/* The run that most exceeds twice the median of its own recording. False if none does. */
static bool find_slow_run(const origin_list *origins, bool spares_first, struct timed_run *slowest,
                          double *ratio) {
    *ratio = 0;
    vec_each (origin, origins) {
        if (origin_has_unlike_runs(origin))
            continue;
        struct run_series series = run_series_by_clock(origin, 1, BY_WINDOW);
        vec_each (run, &series.runs) {
            bool is_slow = series.median > 0 && run_is_outlier(&series, run);
            if (!is_slow || (spares_first && run->run == 1))
                continue;
            if ((double)run->time / series.median > *ratio) {
                *slowest = *run;
                *ratio = (double)run->time / series.median;
            }
        }
        run_series_free(&series);
    }
    return *ratio > 0;
}

/* `knows_warmup` says that the user has given -w, even if as 0. */
static void add_slow_run(struct buf *text, const origin_list *origins, bool knows_warmup) {
    struct timed_run run = {origins->at};
    double ratio;
    if (!find_slow_run(origins, knows_warmup, &run, &ratio))
        return;
    if (run.run == 1)
        buf_puts(text, "The first run");
    else
        buf_printf(text, "Run %" PRIu32, run.run);
    if (origins->len > 1)
        buf_printf(text, " of %s", run.origin->path);
    buf_puts(text, " took ");
    add_duration(text, (double)run.time);
    buf_printf(text, ", %.1f times the median%s.", ratio,
               run.run == 1 ? "; -w 1 leaves out the warm-up" : "");
}

static void add_time_in_no_op(struct buf *text, const struct report *report) {
    const origin_list *origins = &report->tally->origins;
    bool has_host =
        set_has(report->shown_scopes, SCOPE_HOST) && report->tally->scopes[SCOPE_HOST].has_spans;
    if (!has_host || !origins_know(origins->at, origins->len, IN_NO_OP))
        return;
    struct run_series runs = run_series_by_clock(origins->at, origins->len, BY_MARKER);
    struct run_series gaps = run_series_by_clock(origins->at, origins->len, IN_NO_OP);
    if (gaps.sum > runs.sum / 10) {
        buf_puts(text, "The runs took ");
        add_duration(text, runs.sum);
        buf_puts(text, ", of which ");
        add_duration(text, gaps.sum);
        buf_printf(text, " (%.0f%%) lie in no span of the host, and so in no row.",
                   percent_of(gaps.sum, runs.sum));
    }
    run_series_free(&runs);
    run_series_free(&gaps);
}

static void add_length_of_builds(struct buf *text, const origin_list *origins) {
    if (!origin_has_unlike_runs(origins->at) || !origins_know(origins->at, origins->len, BY_MARKER))
        return;
    struct run_series builds = run_series_by_clock(origins->at, origins->len, BY_MARKER);
    buf_puts(text, "Jobs run side by side. By the clock, ");
    add_counted(text, builds.runs.len, "build");
    buf_puts(text, " took ");
    add_duration(text, builds.sum);
    buf_puts(text, builds.runs.len > 1 ? "; --by run,op keeps them apart." : ".");
    run_series_free(&builds);
}

static void add_matched_lines(struct buf *text, const origin_list *origins) {
    uint64_t lines = 0, matched = 0;
    vec_each (origin, origins) {
        lines += origin->lines;
        matched += origin->matched_lines;
    }
    if (lines == 0)
        return;
    buf_printf(text, "The patterns match %" PRIu64 " of ", matched);
    add_counted(text, lines, "line");
    buf_putc(text, '.');
}

static void add_wait_in_forward(struct buf *text, const struct report *report) {
    double wait = autograd_wait_in_all(report->tally);
    if (!query_groups_by(report->query, KEY_PHASE) || !set_has(report->shown_scopes, SCOPE_HOST) ||
        wait == 0)
        return;
    buf_puts(text, "On the host, forward includes ");
    add_duration(text, wait);
    buf_puts(text, " in all in which an annotation only waited for autograd's thread.");
}

/* The op with the most self time on the host, of a report that is by op first. */
static uint32_t top_op(const struct report *report, double *self) {
    const struct tally *tally = report->tally;
    VEC(double) times = {0}; /* by op */
    uint32_t top = 0;
    for (uint32_t group = 1; group <= tally_group_count(tally); group++) {
        if (tally_scope(tally, group) != SCOPE_HOST)
            continue;
        uint32_t op = tally_keys(tally, group)[0];
        double *time = vec_slot(&times, op);
        *time += (double)sums_value(tally_sums(tally, group), MEASURE_SELF);
        if (*time > *self) {
            top = op;
            *self = *time;
        }
    }
    vec_free(&times);
    return top;
}

static void add_autograd_wait(struct buf *text, const struct report *report) {
    if (report->query->by.at[0] != KEY_OP || !set_has(report->shown_scopes, SCOPE_HOST) ||
        autograd_wait_in_all(report->tally) == 0)
        return;
    double self = 0;
    uint32_t op = top_op(report, &self);
    if (self > 0 && autograd_wait_of(report->tally, op) > self / 2)
        buf_printf(
            text,
            "The self time of '%.*s' is mostly waiting for autograd's thread, whose ops have "
            "rows of their own; `opstat tree` puts them under it.",
            STR_BRIEF(tally_text(report->tally, op)));
}

/* Files of one kind would all say much the same, so the first to raise a topic speaks for them. */
static void present_notices(struct document *document, const origin_list *origins) {
    struct interner topics = {0};
    vec_each (origin, origins)
        vec_each (fact, &origin->facts) {
            if (fact->kind != FACT_NOTICE)
                continue;
            size_t topics_before = topics.strings.len;
            intern(&topics,
                   str_of(strcmp(fact->name, REMARK_FACT) == 0 ? fact->value : fact->name));
            if (topics.strings.len > topics_before)
                vec_push(&document->notes, document_printf(document, "%s", fact->value));
        }
    intern_free(&topics);
}

static void end_note(struct document *document, struct buf *text) {
    if (text->len > 0)
        vec_push(&document->notes, document_keep(document, text));
}

void present_notes(struct document *document, const struct settings *settings,
                   const struct report *report) {
    struct buf text = {0};
    if (!command_takes(settings->choices.command,
                       OPT_METRIC)) { /* else those have a row and a heading */
        add_time_in_no_op(&text, report);
        end_note(document, &text);
        add_length_of_builds(&text, &report->tally->origins);
        end_note(document, &text);
    }
    if (set_has(report->shown_scopes, SCOPE_DEVICE) && report->scopes.len > 0)
        note_host_outside_devices(document, &document->notes, report->tally);
    add_autograd_wait(&text, report);
    end_note(document, &text);
    add_wait_in_forward(&text, report);
    end_note(document, &text);
    add_matched_lines(&text, &report->tally->origins);
    end_note(document, &text);
    add_hidden_scopes(&text, report);
    end_note(document, &text);
    add_slow_run(&text, &report->tally->origins, chosen(&settings->choices, OPT_WARMUP));
    end_note(document, &text);
    present_notices(document, &report->tally->origins);
    vec_free(&text);
}
