#include "stats/report/budget.h"

#include "stats/analyses/measures.h"
#include "stats/analyses/origin_keys.h"
#include "stats/report/columns.h"

bit_set budgets_scopes(const budget_list *budgets) {
    bit_set scopes = 0;
    vec_each (budget, budgets)
        scopes |= budget->scopes;
    return scopes;
}

bool budgets_prepare_query(budget_list *budgets, struct query *query, bool is_per_run,
                           struct error *err) {
    assert(query->by.len == 1 && query->by.at[0] == KEY_OP);
    if (query->scopes != 0)
        query->scopes |= budgets_scopes(budgets);
    bit_set sampled = is_per_run ? BIT(MEASURE_SELF) : 0;
    view_prepare_query(&(struct view){0}, query, sampled);
    query_add(query, MAIN_SELECTION, &origin_keys_analysis, NULL);
    vec_each (budget, budgets) {
        if (!conditions_request(&budget->where, &query->request, err))
            return false;
        budget->selection = query->selections.len;
        struct selection *own = query_select(query, budget->op ? 1 : 0);
        vec_append(&own->filters, budget->where.at, budget->where.len);
        own->watched = conditions_keys(&budget->where);
        own->sampled = sampled;
        if (is_per_run && column_adds_up(budget->column))
            own->sampled |= BIT(budget->column->which);
        query_add(query, budget->selection, budget->column->analysis, NULL);
        query_add(query, budget->selection, &memory_analysis, NULL);
    }
    return true;
}

/* A budget on some files or ranks goes by their runs alone. */
static uint32_t runs_of(const struct budget *budget, const struct tally *tally, struct error *err) {
    if ((conditions_keys(&budget->where) & ORIGIN_KEYS) == 0)
        return tally->runs;
    uint32_t runs = 0, next_origin = 0;
    vec_each (keys, (const origin_keys_list *)tally_state(tally, &origin_keys_analysis)) {
        bool fits =
            conditions_allow(&budget->where, KEY_FILE, tally_text(tally, keys->file), err) &&
            conditions_allow(&budget->where, KEY_RANK, tally_text(tally, keys->rank), err);
        if (fits && keys->origin >= next_origin) {
            runs += origin_samples(&tally->origins.at[keys->origin]);
            next_origin = keys->origin + 1;
        }
    }
    return runs;
}

/* One op, or all together. */
struct item {
    struct label op;
    struct figures figures;
};
typedef VEC(struct item) item_list;

static int heaviest_first(const void *left, const void *right) {
    const struct item *a = left, *b = right;
    int order = ORDER(b->figures.weight, a->figures.weight);
    return order != 0 ? order : str_compare(a->op.value, b->op.value);
}

static struct figures figures_over(struct sums *sums, const struct per_run *per_run,
                                   uint32_t runs) {
    struct figures figures = {sums, .weight = (double)sums_value(sums, MEASURE_SELF)};
    if (per_run->combiner)
        per_run_complete(per_run, runs, &figures);
    return figures;
}

static item_list items_of(const struct tally *tally, size_t selection, enum scope scope,
                          const struct per_run *per_run, uint32_t runs) {
    const struct groups *groups = &tally->groups.at[selection];
    item_list items = {0};
    for (uint32_t group = 1; group <= groups_count(groups); group++) {
        uint32_t op = groups->by->len > 0 ? group_keys(groups, group)[0] : 0;
        if (group_scope(groups, group) == scope)
            vec_push(&items, (struct item){{tally_text(tally, op)},
                                           figures_over(group_sums(groups, group), per_run, runs)});
    }
    vec_sort(&items, heaviest_first);
    return items;
}

/* What shares are of: the whole table, whatever the budget's conditions. */
static double weight_of_table(const struct budget *budget, const struct report *report,
                              struct scope_report *part, const struct per_run *per_run) {
    const struct tally *tally = report->tally;
    if (!budget->op)
        return figures_over(&part->sums, per_run, tally->runs).weight;
    item_list items = items_of(tally, MAIN_SELECTION, part->scope, per_run, tally->runs);
    double weight = 0;
    vec_each (item, &items)
        weight += item->figures.weight;
    vec_free(&items);
    return weight;
}

static void check_scope(const struct budget *budget, const struct report *report,
                        struct scope_report *part, const struct per_run *per_run,
                        struct budget_outcome *outcome, struct error *err) {
    double whole = weight_of_table(budget, report, part, per_run), running = 0;
    item_list items = items_of(report->tally, budget->selection, part->scope, per_run,
                               runs_of(budget, report->tally, err));
    vec_each (item, &items) {
        running += item->figures.weight;
        if (budget->op && !regex_find(budget->op, item->op.value, NULL, err))
            continue;
        item->figures.share = percent_of(item->figures.weight, whole);
        item->figures.running_share = percent_of(running, whole);
        struct cell value = budget->column->get(&item->figures, budget->column->which);
        bool held = value.type != CELL_NULL && cell_compare(value, budget->max) <= 0;
        vec_push(&outcome->entries, (struct budget_entry){part->scope, item->op, value, held});
        outcome->held &= held;
    }
    vec_free(&items);
}

struct budget_outcome budget_check(const struct budget *budget, const struct report *report,
                                   const struct run_combiner *combiner, bit_set usual_scopes,
                                   struct error *err) {
    struct per_run per_run = {combiner, report->query->selections.at[budget->selection].sampled};
    struct budget_outcome outcome = {.held = true};
    vec_each (part, &report->scopes)
        if (set_has(budget->scopes != 0 ? budget->scopes : usual_scopes, part->scope))
            check_scope(budget, report, part, &per_run, &outcome, err);
    if (outcome.entries.len == 0)
        outcome.held = cell_number(budget->max) == 0;
    return outcome;
}

void budgets_free(budget_list *budgets) {
    vec_each (budget, budgets) {
        regex_free(budget->op);
        conditions_free(&budget->where);
    }
    vec_free(budgets);
}
