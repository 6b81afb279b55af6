#include "formats/captions.h"

#include <ctype.h>
#include <inttypes.h>

#include "formats/numbers.h"

static void add_inputs(struct buf *out, const struct origin *origins, size_t count,
                       bool show_runs) {
    struct interner kinds = {0};
    uint64_t runs = 0, warmup = 0;
    for (size_t i = 0; i < count; i++) {
        intern(&kinds, str_of(origins[i].format));
        runs += origin_samples(&origins[i]);
        warmup += origins[i].warmup;
        show_runs |= origins[i].runs > 0;
    }
    buf_puts(out, origins[0].path);
    if (count > 1) {
        buf_puts(out, " and ");
        add_counted(out, count - 1, "more file");
    }
    vec_each (kind, &kinds.strings)
        buf_printf(out, "%s %s", kind == kinds.strings.at ? ":" : ",", kind->at);
    if (show_runs) {
        buf_puts(out, ", ");
        add_counted(out, runs, "run");
    }
    if (warmup > 0)
        buf_printf(out, " after %" PRIu64 " of warm-up", warmup);
    intern_free(&kinds);
}

bool caption_heading(struct buf *out, const struct report *report, size_t index) {
    const origin_list *origins = &report->tally->origins;
    size_t base = report->base_origins;
    bool is_diff = report->view->is_diff;
    if (index > (is_diff ? 1 : 0))
        return false;
    if (is_diff)
        buf_puts(out, index == 0 ? "base: " : "new:  ");
    if (is_diff && index == 0)
        add_inputs(out, origins->at, base, true);
    else
        add_inputs(out, origins->at + base, origins->len - base, is_diff);
    return true;
}

static void add_hidden_scopes(struct buf *out, const struct report *report) {
    size_t start = out->len;
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
        const struct scope_tally *all = &report->tally->scopes[scope];
        if (!all->has_spans || report->shown_scopes & BIT(scope))
            continue;
        buf_printf(out, "%s%s (", out->len == start ? "Hidden scopes: " : ", ", scope_names[scope]);
        add_counted(out, (uint64_t)all->calls, "span");
        buf_putc(out, ')');
    }
    if (out->len > start)
        buf_puts(out, "; --scope all shows them.");
}

static void add_slow_start(struct buf *out, const struct tally *tally) {
    const struct slow_start *slow = &tally->slow_start;
    buf_puts(out, "The first run");
    if (tally->origins.len > 1)
        buf_printf(out, " of %s", tally->origins.at[slow->origin - 1].path);
    buf_puts(out, " took ");
    add_duration(out, slow->first);
    buf_printf(out, ", %.1f times the median; -w 1 leaves out the warm-up.",
               slow->first / slow->median);
}

bool caption_note(struct buf *out, const struct report *report, const struct style *style,
                  size_t index) {
    if (index == 0)
        add_hidden_scopes(out, report);
    else if (index == 1 && report->tally->slow_start.origin != 0 && !style->warmup_given)
        add_slow_start(out, report->tally);
    return index <= 1;
}

static void add_selection(struct buf *out, const struct report *report, const struct table *table) {
    const struct scope_tally *all = &report->tally->scopes[table->scope];
    bool counted = table->calls.type != CELL_NULL,
         is_part = counted && table->calls.integer < all->calls;
    if (is_part)
        buf_printf(out, "%" PRId64 " of ", table->calls.integer);
    if (counted) {
        add_counted(out, (uint64_t)all->calls, "span");
        buf_puts(out, is_part ? " selected, " : ", ");
    }
    add_duration(out, cell_number(table->self));
    if (report->view->per_run) {
        buf_printf(out, " per run (%s)", report->view->per_run_name);
        return;
    }
    if (is_part) {
        buf_puts(out, " of ");
        add_duration(out, all->self);
    }
    if (table->busy.type != CELL_NULL && table->scope != SCOPE_HOST) {
        buf_puts(out, ", busy for ");
        add_duration(out, cell_number(table->busy));
    }
}

void caption_table(struct buf *out, const struct report *report, const struct table *table) {
    const struct view *view = report->view;
    buf_printf(out, "%s: ", scope_names[table->scope]);
    if (view->is_diff)
        buf_printf(out, "median %s time per run, ~ for noise",
                   view->rules.metric == MEASURE_SELF ? "self" : "total");
    else
        add_selection(out, report, table);
    buf_printf(out, "; sorted by %s%s%s",
               view->sort ? view->sort->name : report_key_name(report, view->sort_key),
               view->sort && view->sort->quantity == AS_TIME ? " time" : "",
               view->reverse ? ", reversed" : "");
}

void caption_column(struct buf *out, const struct column *column, enum scale unit) {
    buf_puts(out, column->title);
    if (column_is_time(column))
        buf_printf(out, " %s", scale_unit(unit));
}

void caption_keys(struct buf *out, const struct report *report) {
    size_t start = out->len;
    for (size_t i = 0; i < report->query->by.len; i++)
        buf_printf(out, "%s%s", i > 0 ? " / " : "", report_key_name(report, i));
    out->at[start] = (char)toupper((unsigned char)out->at[start]);
}

void caption_hidden(struct buf *out, const struct report *report, const struct row_list *rows) {
    buf_puts(out, "... ");
    add_counted(out, rows->hidden, "more row");
    if (!report->view->is_diff)
        buf_printf(out, ", %.1f%%", rows->hidden_share);
}

void caption_gate(struct buf *out, const struct report *report) {
    if (report->gated)
        buf_puts(out, report->gate_failures.len > 0 ? "The gate failed:" : "The gate passed.");
}

enum scale table_unit(const struct report *report, const struct table *table,
                      const struct style *style) {
    double time = cell_number(table->self);
    if (report->view->is_diff)
        time /= report->tally->runs;
    return style->has_unit ? style->unit : readable_unit(time);
}

bool column_is_chosen(const struct report *report, const struct column *column) {
    vec_each (chosen, &report->view->columns)
        if (*chosen == column)
            return true;
    return column == report->view->sort;
}

static bool says_nothing(const struct row_list *rows, size_t index, const size_t *twin) {
    vec_each (row, rows) {
        struct cell cell = row->cells[index];
        if ((twin ? cell_number(cell) != cell_number(row->cells[*twin]) : cell.type != CELL_NULL) ||
            !says_nothing(&row->children, index, twin))
            return false;
    }
    return true;
}

bool column_is_idle(const struct report *report, const struct table *table, size_t index) {
    const struct column *column = report->columns.at[index];
    if (column_is_chosen(report, column))
        return false;
    for (size_t twin = 0; report->view->is_diff && twin < report->columns.len; twin++)
        if (twin != index && column->quantity == AS_COUNT &&
            report->columns.at[twin]->quantity == AS_COUNT)
            return says_nothing(&table->rows, index, &twin);
    return says_nothing(&table->rows, index, NULL);
}
