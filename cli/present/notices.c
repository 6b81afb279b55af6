#include "cli/present/notices.h"

#include "formats/numbers.h"
#include "stats/analyses/autograd_wait.h"
#include "stats/series.h"

static void add_hidden_scopes(struct buf *text, const struct report *report) {
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
        const struct scope_tally *all = &report->tally->scopes[scope];
        if (!all->has_spans || set_has(report->shown_scopes, scope))
            continue;
        buf_printf(text, "%s%s (", text->len == 0 ? "Hidden scopes: " : ", ", scope_names[scope]);
        add_counted(text, (uint64_t)all->calls, "span");
        buf_putc(text, ')');
    }
    if (text->len > 0)
        buf_puts(text, "; --scope all shows them.");
}

/* The first run's length as a multiple of the median; 0 if that is not known. */
static double first_run_ratio(const struct origin *origin) {
    if (origin->run_lengths.len == 0)
        return 0;
    VEC(int64_t) lengths = {0};
    vec_append(&lengths, origin->run_lengths.at, origin->run_lengths.len);
    double median = values_median(lengths.at, lengths.len);
    vec_free(&lengths);
    return median > 0 ? (double)origin->run_lengths.at[0] / median : 0;
}

static void add_slow_start(struct buf *text, const origin_list *origins) {
    vec_each (origin, origins) {
        double ratio = first_run_ratio(origin);
        if (ratio <= 2)
            continue;
        buf_puts(text, "The first run");
        if (origins->len > 1)
            buf_printf(text, " of %s", origin->path);
        buf_puts(text, " took ");
        add_duration(text, (double)origin->run_lengths.at[0]);
        buf_printf(text, ", %.1f times the median; -w 1 leaves out the warm-up.", ratio);
        return;
    }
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
        !autograd_has_waits(report->tally))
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
    add_autograd_wait(&text, report);
    end_note(document, &text);
    add_hidden_scopes(&text, report);
    end_note(document, &text);
    if (!chosen(&settings->choices, OPT_WARMUP)) /* even -w 0 shows that the user knows */
        add_slow_start(&text, &report->tally->origins);
    end_note(document, &text);
    present_notices(document, &report->tally->origins);
    vec_free(&text);
}
