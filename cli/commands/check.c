/* opstat check */
#include "cli/present/inputs.h"
#include "cli/present/shortfalls.h"
#include "cli/work.h"
#include "formats/labels.h"
#include "formats/numbers.h"
#include "stats/compare/sides.h"
#include "stats/report/columns.h"

#define CHECK_SCHEMA "opstat-check/1"

static const struct word kept = {"ok", "ok", TONE_PLAIN}, over = {"over", "over", TONE_BAD},
                         unknown = {"unknown", "unknown", TONE_BAD},
                         unmatched = {"unmatched", "unmatched", TONE_BAD};

static void set_headings(struct table *table, const struct budget *budget) {
    enum quantity quantity = budget->column->heading.quantity;
    *table = (struct table){.is_list = true, .usual_time = cell_number(budget->max)};
    vec_push(&table->keys, (struct key_heading){"budget", .is_hidden = true});
    vec_push(&table->keys, (struct key_heading){"scope"});
    vec_push(&table->keys, (struct key_heading){"op", .is_hidden = !budget->op});
    vec_push(&table->columns,
             (struct heading){"verdict", "Verdict", "ok, over, unknown or unmatched", AS_TEXT,
                              .width = 7});
    vec_push(&table->columns,
             (struct heading){"value", "Value", "what was measured", quantity, .width = 12});
    vec_push(&table->columns,
             (struct heading){"max", "Max", "the limit", quantity, .is_hidden = true});
}

/* "avg of 'Conv' where node is '^encoder'" */
static const char *name_of(struct document *document, const struct budget *budget) {
    struct buf name = {0};
    buf_printf(&name, "%s of ", budget->column->heading.name);
    if (budget->op)
        buf_printf(&name, "'%s'", regex_pattern(budget->op));
    else
        buf_puts(&name, "all ops");
    vec_each (condition, &budget->where)
        buf_printf(&name, " %s %s matches '%s'", condition == budget->where.at ? "where" : "and",
                   condition->key_name, regex_pattern(condition->pattern));
    const char *kept_name = document_keep(document, &name);
    vec_free(&name);
    return kept_name;
}

static void add_row(struct document *document, struct table *table,
                    const struct label labels[static 3], const struct cell cells[static 3]) {
    vec_push(&table->rows, (struct row){document_labels(document, labels, 3),
                                        document_cells(document, cells, 3)});
}

static const struct word *verdict_on(const struct budget_entry *entry) {
    if (entry->held)
        return &kept;
    return entry->value.type == CELL_NULL ? &unknown : &over;
}

static void present_budget(struct document *document, struct table *table, const struct settings *s,
                           const struct budget *budget, const struct budget_outcome *outcome) {
    set_headings(table, budget);
    const char *name = name_of(document, budget);
    vec_each (entry, &outcome->entries)
        add_row(document, table,
                (struct label[]){{str_of(name)}, {str_of(scope_names[entry->scope])}, entry->op},
                (struct cell[]){word_cell(verdict_on(entry)), entry->value, budget->max});
    if (outcome->entries.len == 0 && !s->format->for_people) /* CSV has no caption to say it in */
        add_row(
            document, table, (struct label[3]){{str_of(name)}},
            (struct cell[]){word_cell(outcome->held ? &kept : &unmatched), NULL_CELL, budget->max});

    struct buf caption = {0};
    buf_printf(&caption, "%s at most ", name);
    add_cell_with_unit(&caption, budget->max,
                       document_quantity(document, budget->column->heading.quantity),
                       table_unit(table, &s->style));
    buf_puts(&caption, outcome->entries.len == 0 ? ": no op matches" : "");
    const char *rule = document_keep(document, &caption);
    vec_push(
        &document->sections,
        (struct section){
            table, document_printf(document, "%-6s  %s", outcome->held ? "held" : "BROKEN", rule),
            outcome->held ? TONE_GOOD : TONE_BAD, .runs_on = true,
            .title = document_printf(document, "%s: %s", outcome->held ? "Held" : "Broken", rule),
            .fields = json_pack("{so ss sb}", "budget", tree_text(str_of(name)), "column",
                                budget->column->heading.name, "held", outcome->held)});
    vec_free(&caption);
}

static void check_budgets(struct work *work, const struct report *report, bit_set usual_scopes) {
    const struct settings *s = work->settings;
    const budget_list *budgets = &s->config.budgets;
    struct table *tables = mem_alloc(budgets->len, sizeof *tables);
    struct document document = {.size_limit = COMMENT_LIMIT};
    present_head(&document, CHECK_SCHEMA, s, &report->tally->origins);
    size_t held = 0;
    for (size_t i = 0; i < budgets->len; i++) {
        struct budget_outcome outcome =
            budget_check(&budgets->at[i], report, s->per_run, usual_scopes, work->err);
        present_budget(&document, &tables[i], s, &budgets->at[i], &outcome);
        held += outcome.held;
        vec_free(&outcome.entries);
    }
    work->gate_failed = held < budgets->len;
    document.outcome.tone = work->gate_failed ? TONE_BAD : TONE_GOOD;
    document.outcome.sentence = document_printf(&document, "%zu of %zu budget%s held.", held,
                                                budgets->len, budgets->len == 1 ? "" : "s");
    document.tail = json_pack("{s {sb}}", "gate", "passed", !work->gate_failed);
    collect_warnings(&work->warnings, report);
    work_write(work, &document);
    document_free(&document);
    for (size_t i = 0; i < budgets->len; i++)
        table_free(&tables[i]);
    free(tables);
}

static void check_tally(struct work *work, const struct tally *tally, bit_set chosen_scopes) {
    struct settings *s = work->settings;
    bit_set usual_scopes = chosen_scopes != 0 ? chosen_scopes : report_scopes(&s->query, tally);
    s->query.scopes = usual_scopes | budgets_scopes(&s->config.budgets);
    struct report report;
    if (report_add_up(&report, tally, &s->query, work->err))
        check_budgets(work, &report, usual_scopes);
    report_free(&report);
}

static bool run_check(struct work *work) {
    struct settings *s = work->settings;
    const char *config = chosen_text(&s->choices, OPT_CONFIG, NULL);
    if (!config)
        return error_set(work->err, "check needs --config FILE, with budgets in it");
    if (s->config.budgets.len == 0)
        return error_set(work->err, "%s: there are no budgets to check", config);

    bit_set chosen_scopes = s->query.scopes;
    if (!budgets_prepare_query(&s->config.budgets, &s->query, s->per_run != NULL, work->err))
        return error_locate(work->err, "%s", config);
    struct tally tally = {0};
    if (work_begin(work) && work_gather(work, 0, &tally) &&
        check_fit_for_gate(&tally, "an input", work->err))
        check_tally(work, &tally, chosen_scopes);
    tally_free(&tally);
    return !failed(work->err);
}

const struct command check_command = {
    "check",
    "--config FILE INPUT...",
    "are the budgets kept?",
    .examples = "  opstat check --config budgets.yaml trace.json -w 1\n",
    .run = run_check,
    .option_groups = BIT(OPTIONS_PEAK) | SELECTING_OPTIONS | BIT(OPTIONS_PER_RUN) | WRITING_OPTIONS,
    .without_defaults = BIT(OPTIONS_FORMAT),
    .default_by = "op",
    .columns = &report_columns,
};
