#include "cli/present/page/highlights.h"

#include <math.h>

#include "cli/present/sections.h"
#include "formats/labels.h"
#include "formats/numbers.h"

enum { MAX_MENTIONS = 3 };

static const char *const places[SCOPE_COUNT] = {
    [SCOPE_HOST] = "On the host",
    [SCOPE_DEVICE] = "On the device",
    [SCOPE_PYTHON] = "In Python",
    [SCOPE_ASYNC] = "Among async spans",
    [SCOPE_OTHER] = "Among the other spans",
};

/* NULL if the table lacks it. */
static const struct heading *column_named(const struct table *table, const char *name) {
    vec_each (column, &table->columns)
        if (name && strcmp(column->name, name) == 0)
            return column;
    return NULL;
}

static struct cell cell_under(const struct table *table, const struct row *row,
                              const struct heading *column) {
    return row->cells[column - table->columns.at];
}

static void add_figure(struct buf *text, struct cell cell, enum quantity quantity) {
    double value = cell_number(cell);
    if (!quantity_is_time(quantity) || cell.type == CELL_NULL) {
        add_cell(text, cell, quantity, SCALE_NS);
        return;
    }
    if (quantity == AS_TIME_CHANGE && value != 0)
        buf_putc(text, value > 0 ? '+' : '-');
    add_duration(text, fabs(value));
}

/* The rows that are largest in one column, of those that have been offered. */
struct leaders {
    const struct table *table;
    const struct heading *column;
    const struct heading *verdict; /* follows the figure; may be NULL */
    const struct row *rows[MAX_MENTIONS + 1];
    size_t count;
};

static double size_of(const struct leaders *leaders, const struct row *row) {
    return fabs(cell_number(cell_under(leaders->table, row, leaders->column)));
}

static void offer(struct leaders *leaders, const struct row *row) {
    size_t place = leaders->count;
    for (; place > 0 && size_of(leaders, leaders->rows[place - 1]) < size_of(leaders, row); place--)
        leaders->rows[place] = leaders->rows[place - 1];
    leaders->rows[place] = row;
    leaders->count = MIN(leaders->count + 1, MAX_MENTIONS);
}

static void offer_tree(struct leaders *leaders, const struct row_list *rows) {
    vec_each (row, rows) {
        offer(leaders, row);
        if (leaders->table->nesting == ROWS_AS_TREE)
            offer_tree(leaders, &row->children);
    }
}

static void state(struct document *document, struct buf *text, const struct leaders *leaders) {
    const struct table *table = leaders->table;
    struct statement *statement =
        statement_add(&document->page.highlights, document_keep(document, text));
    for (size_t i = 0; i < leaders->count; i++) {
        const struct row *row = leaders->rows[i];
        struct mention mention = {.tone = row_tone(table, row->cells)};
        add_row_name(text, table, row, 0);
        mention.text = document_keep(document, text);
        add_figure(text, cell_under(table, row, leaders->column),
                   document_quantity(document, leaders->column->quantity));
        if (leaders->verdict)
            buf_printf(text, ", %s", cell_text(cell_under(table, row, leaders->verdict)));
        mention.figure = document_keep(document, text);
        vec_push(&statement->mentions, mention);
    }
}

/* Whether a hidden row may be larger than those that are shown. */
static bool may_hide_leaders(const struct report *report, const struct table *table) {
    if (table->nesting == ROWS_AS_TREE)
        return true;
    const struct view *view = report->view;
    bool is_largest_first =
        !view->reverse && str_is(str_of(table->sorted_by), view->column_set->default_sort);
    return table->rows.hidden > 0 && !is_largest_first;
}

static void present_top_rows(struct document *document, const struct report *report,
                             const struct scope_report *part) {
    const struct table *table = &part->table;
    struct leaders leaders = {table, column_named(table, "percent")};
    if (!leaders.column)
        leaders.column = column_named(table, "self");
    if (!leaders.column || table->rows.len == 0)
        return;
    offer_tree(&leaders, &table->rows);
    struct buf text = {0};
    buf_printf(&text, "%s, the most self time%s is in:", places[part->scope],
               may_hide_leaders(report, table) ? " of the rows shown" : "");
    state(document, &text, &leaders);
    vec_free(&text);
}

static void add_change_of_sum(struct document *document, struct buf *text, const struct diff *diff,
                              enum scope scope) {
    const struct comparison *sum = &diff->of_scopes[scope];
    enum quantity quantity = document_quantity(document, diff->metric->heading.quantity);
    buf_printf(text, "%s, the sum of %s per run went from ", places[scope],
               metric_title(document, diff->metric));
    add_figure(text, real_cell(comparison_shown(sum, SIDE_BASE)), quantity);
    buf_puts(text, " to ");
    add_figure(text, real_cell(comparison_shown(sum, SIDE_NEW)), quantity);
    if (sum->verdict == VERDICT_SAME)
        buf_puts(text, ", which counts as no change.");
    else if (sum->verdict == VERDICT_UNSURE)
        buf_puts(text, ", which may be noise.");
    else
        buf_printf(text, ": %s.", verdict_words[sum->verdict].name);
}

static void present_changes(struct document *document, const struct diff *diff,
                            const struct scope_report *part) {
    const struct table *table = &part->table;
    struct leaders leaders = {table, column_named(table, "change"), column_named(table, "verdict")};
    if (leaders.column && leaders.verdict)
        vec_each (row, &table->rows)
            if (cell_under(table, row, leaders.verdict).word != &verdict_words[VERDICT_SAME])
                offer(&leaders, row);
    struct buf text = {0};
    add_change_of_sum(document, &text, diff, part->scope);
    if (leaders.count > 0)
        buf_printf(&text, " The largest changes%s:",
                   may_hide_leaders(&diff->report, table) ? " of the rows shown" : "");
    state(document, &text, &leaders);
    vec_free(&text);
}

void present_highlights(struct document *document, const struct report *report,
                        const struct diff *diff) {
    vec_each (part, &report->scopes) {
        if (diff)
            present_changes(document, diff, part);
        else
            present_top_rows(document, report, part);
    }
}
