/* opstat check */
#include "cli/commands.h"
#include "formats/budgets.h"

static void check_budgets(struct work *work, const struct report *report, uint32_t usual_scopes) {
    VEC(struct budget_outcome) outcomes = {0};
    vec_each (budget, &work->settings->budgets) {
        vec_push(&outcomes, budget_check(budget, report, usual_scopes, work->err));
        work->gate_failed |= !vec_last(&outcomes).held;
    }
    write_budgets(&work->out, outcomes.at, outcomes.len, &work->settings->style);
    vec_each (outcome, &outcomes)
        vec_free(&outcome->entries);
    vec_free(&outcomes);
}

bool run_check(struct work *work) {
    struct settings *s = work->settings;
    if (s->budgets.len == 0)
        return s->config ? error_set(work->err, "%s: there are no budgets to check", s->config)
                         : error_set(work->err, "check needs --config FILE, with budgets in it");
    uint32_t chosen_scopes = s->query.scopes, budget_scopes = 0;
    vec_each (budget, &s->budgets) {
        vec_push(&s->view.columns, budget->column);
        s->query.keep |= budget->column->keep;
        budget_scopes |= budget->scopes;
    }
    s->query.scopes |= chosen_scopes != 0 ? budget_scopes : 0;

    struct tally tally = {0};
    struct report report = {0};
    if (work_begin(work) && work_gather(work, 0, s->inputs.len, &tally) &&
        tally_check_whole(&tally, "an input", work->err)) {
        uint32_t usual_scopes =
            chosen_scopes != 0 ? chosen_scopes : report_scopes(&s->query, &tally);
        s->query.scopes = usual_scopes | budget_scopes;
        if (report_build(&report, &tally, &s->query, &s->view, work->err))
            check_budgets(work, &report, usual_scopes);
    }
    warnings_merge(&work->warnings, &tally.warnings);
    report_free(&report);
    tally_free(&tally);
    return !work->err->failed;
}
