#include "cli/present/gate.h"

#include "cli/present/sections.h"
#include "formats/json.h"
#include "formats/numbers.h"
#include "stats/compare/gate.h"
#include "stats/report/run_series.h"

static void add_failure(struct document *document, struct buf *text, const struct diff *diff,
                        const struct gate_failure *failure) {
    const struct comparison *c = failure->comparison;
    double base = comparison_shown(c, SIDE_BASE);
    buf_printf(text, "%s, ", scope_names[failure->scope]);
    if (failure->kind ==
        GAP_FAILED) { /* it grows from next to nothing, so a percentage says little */
        add_duration(text, comparison_shown_change(c));
        buf_puts(text, " more in each run: the time between ops, " GAP_LABEL);
        return;
    }
    if (c->has_bounds)
        buf_printf(text, "%.1f%% to %.1f%% slower: ", c->bounds[BOUND_LOW], c->bounds[BOUND_HIGH]);
    else if (base > 0)
        buf_printf(text, "%.1f%% slower: ", comparison_shown_change(c) * 100 / base);
    else
        buf_printf(text, "%s: ", verdict_words[c->verdict].name);
    if (failure->kind == SUM_FAILED)
        buf_puts(text, "the sum of all rows");
    else
        add_group_name(text, document, &diff->report, failure->group);
}

static json_t *failure_to_json(struct document *document, const struct diff *diff,
                               const struct gate_failure *failure) {
    const struct report *report = &diff->report;
    json_t *object = json_pack("{ss sb}", "scope", scope_names[failure->scope], "is_sum",
                               failure->kind == SUM_FAILED);
    if (failure->kind == GAP_FAILED)
        json_object_set_new(object, "is_between_ops", json_true());
    for (size_t i = 0; failure->kind != SUM_FAILED && i < report->blank.keys.len; i++) {
        struct label label = {0};
        if (failure->kind == ROW_FAILED)
            label = tally_label(&diff->tally, report->query->by.at[i],
                                tally_keys(&diff->tally, failure->group)[i], &document->arena);
        set_key_field(object, &report->blank.keys.at[i], &label);
    }
    json_object_update_new(
        object,
        figures_to_json(report, diff->metric,
                        &(struct figures){failure->sums, .comparison = failure->comparison}));
    return object;
}

static void note_rewrites(struct document *document, const struct gate *gate) {
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
        const struct rewrite *rewrite = &gate->rewrites[scope];
        if (rewrite->is_excused)
            vec_push(&document->notes,
                     document_printf(
                         document,
                         "The gate takes the %zu rows that were added, removed or called another "
                         "number of times for one rewrite, which changed the %s's sum by %+.1f%%.",
                         rewrite->rows, scope_names[scope], rewrite->rise));
    }
}

static const char *sentence_of(struct document *document, const struct gate *gate) {
    bit_set blind = gate->blind_scopes;
    if (gate->failures.len > 0)
        return "The gate failed:";
    if (blind == 0)
        return "The gate passed.";
    return document_printf(document,
                           "The gate passed, but these recordings could not have shown a rise of "
                           "%d%% in the %s's sum.",
                           RISE_TO_SEE, scope_names[set_take(&blind)]);
}

/* The time in no op is that of the whole run, which whoever filters has not asked about. */
static bool has_filter(const struct choices *choices) {
    vec_each (choice, &choices->given)
        if (cli_options[choice->option].selects && choice->option != OPT_SCOPE)
            return true;
    return false;
}

void present_gate(struct document *document, const struct choices *choices, struct diff *diff) {
    struct gate gate =
        gate_judge(diff, (struct gate_rules){chosen_real(choices, OPT_GATE_MIN_PERCENT, 1),
                                             !has_filter(choices)});
    bool passed = gate.failures.len == 0;
    struct outcome *outcome = &document->outcome;
    outcome->sentence = sentence_of(document, &gate);
    outcome->tone = passed ? TONE_GOOD : TONE_BAD;
    note_rewrites(document, &gate);
    struct buf text = {0};
    json_t *rows = json_array();
    vec_each (failure, &gate.failures) {
        add_failure(document, &text, diff, failure);
        vec_push(&outcome->reasons, document_keep(document, &text));
        json_array_append_new(rows, failure_to_json(document, diff, failure));
    }
    document->tail = json_pack("{s {sb so so}}", "gate", "passed", passed, "failures",
                               texts_to_json(&outcome->reasons), "failed_rows", rows);
    vec_free(&text);
    vec_free(&gate.failures);
}
