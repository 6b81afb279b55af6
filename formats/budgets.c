#include "formats/budgets.h"

#include "formats/numbers.h"
#include "formats/terminal.h"

static void add_value(struct buf *out, struct cell value, const struct budget *budget,
                      const struct style *style) {
    enum scale unit = style->has_unit ? style->unit : readable_unit(cell_number(budget->max));
    add_cell(out, value, budget->column->quantity, unit);
    if (column_is_time(budget->column) && value.type != CELL_NULL)
        buf_printf(out, " %s", scale_unit(unit));
}

static void add_outcome(struct buf *out, const struct budget_outcome *outcome,
                        const struct style *style) {
    const struct budget *budget = outcome->budget;
    struct buf line = {0};
    buf_printf(&line, "%-6s  %s of '%s' at most ", outcome->held ? "held" : "BROKEN",
               budget->column->name, regex_pattern(budget->op));
    add_value(&line, budget->max, budget, style);
    buf_puts(&line, outcome->entries.len == 0 ? ": no op matches" : "");
    paint_line(out, &line, outcome->held ? INK_GOOD : INK_BAD, style);
    vec_each (entry, &outcome->entries) {
        struct buf value = {0};
        add_value(&value, entry->value, budget, style);
        const char *verdict = entry->held                      ? "ok"
                              : entry->value.type == CELL_NULL ? "unknown"
                                                               : "over";
        buf_printf(&line, "  %7s  %12s  %s  ", verdict, buf_cstr(&value),
                   scope_names[entry->scope]);
        buf_add(&line, entry->op);
        paint_line(out, &line, entry->held ? INK_NONE : INK_BAD, style);
        vec_free(&value);
    }
    vec_free(&line);
}

void write_budgets(struct buf *out, const struct budget_outcome *outcomes, size_t count,
                   const struct style *style) {
    size_t held = 0;
    for (size_t i = 0; i < count; i++) {
        add_outcome(out, &outcomes[i], style);
        held += outcomes[i].held;
    }
    buf_printf(out, "\n%zu of ", held);
    add_counted(out, count, "budget");
    buf_puts(out, " held.\n");
}
