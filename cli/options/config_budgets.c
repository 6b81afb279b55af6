#include "cli/options/config_budgets.h"

#include <math.h>

#include "cli/options/values.h"
#include "stats/report/columns.h"

enum field { OP, COLUMN, MAX, SCOPE, WHERE, FIELD_COUNT };

static bool parse_limit(struct budget *budget, const char *text, struct error *err) {
    if (!quantity_is_time(budget->column->heading.quantity)) {
        double amount = 0;
        bool is_valid = parse_real(text, 0, INFINITY, &amount, err);
        budget->max = real_cell(amount);
        return is_valid;
    }
    int64_t time = 0;
    bool is_valid = strcmp(text, "0") == 0 || parse_time(text, &time, err);
    budget->max = integer_cell(time);
    return is_valid;
}

static bool read_limit(struct yaml_tree *tree, const yaml_node_t *node, const yaml_node_t **values,
                       struct budget *budget) {
    const char *max = values[MAX] ? yaml_text(tree, values[MAX]) : "";
    if (!max)
        return false;
    if (!values[COLUMN] && strcmp(max, "0") != 0)
        return yaml_fail(tree, node, "a budget needs 'column'");
    if (!values[MAX])
        return yaml_fail(tree, node, "a budget needs 'max'");
    const char *column = values[COLUMN] ? yaml_text(tree, values[COLUMN]) : "count";
    if (!column)
        return false;
    budget->column = column_require(&report_columns, str_of(column), tree->err);
    if (!budget->column)
        return yaml_locate(tree, values[COLUMN]);
    return parse_limit(budget, max, tree->err) || yaml_locate(tree, values[MAX]);
}

static bool read_scopes(struct yaml_tree *tree, const yaml_node_t *node, struct budget *budget) {
    const char *list = yaml_text(tree, node);
    return list &&
           (scopes_from_list(str_of(list), &budget->scopes, tree->err) || yaml_locate(tree, node));
}

bool config_read_budget(struct yaml_tree *tree, const yaml_node_t *node, budget_list *budgets) {
    static const char *const names[] = {"op", "column", "max", "scope", "where", NULL};
    const yaml_node_t *values[FIELD_COUNT];
    if (!yaml_fields(tree, node, names, values))
        return false;
    vec_push(budgets, (struct budget){0});
    struct budget *budget = &vec_last(budgets);
    if (!read_limit(tree, node, values, budget))
        return false;
    if (values[SCOPE] && !read_scopes(tree, values[SCOPE], budget))
        return false;
    if (values[WHERE] && !yaml_conditions(tree, values[WHERE], &budget->where, NULL))
        return false;
    if (values[OP])
        budget->op = yaml_regex(tree, values[OP]);
    return !failed(tree->err);
}
