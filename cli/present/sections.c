#include "cli/present/sections.h"

#include "formats/json.h"
#include "formats/labels.h"
#include "stats/compare/metric.h"
#include "stats/report/run_series.h"

void present_layout(struct document *document, const struct report *report) {
    document->blank = &report->blank;
    document->has_scopes = true;
}

struct section *present_scope(struct document *document, const struct report *report,
                              const struct scope_report *part, const char *summary) {
    const struct view *view = report->view;
    const char *order =
        view->sort ? view->sort->heading.name : part->table.keys.at[view->sort_key].name;
    bool is_time =
        view->sort && document_quantity(document, view->sort->heading.quantity) == AS_TIME;
    const char *caption =
        document_printf(document, "%s: %s; sorted by %s%s%s", part->table.scope, summary, order,
                        is_time ? " time" : "", view->reverse ? ", reversed" : "");
    const char *title = document_printf(document, "%s: %s", part->table.scope, summary);
    vec_push(&document->sections, (struct section){&part->table, caption, .title = title});
    return &vec_last(&document->sections);
}

void add_group_name(struct buf *text, struct document *document, const struct report *report,
                    uint32_t group) {
    for (size_t i = 0; i < report->query->by.len; i++) {
        struct label label = tally_label(report->tally, report->query->by.at[i],
                                         tally_keys(report->tally, group)[i], &document->arena);
        buf_puts(text, i > 0 ? " / " : "");
        add_label(text, &label);
    }
}

json_t *figures_to_json(const struct report *report, const struct column *metric,
                        const struct figures *figures) {
    json_t *object = json_object();
    for (const struct column *column = report->view->column_set->all; column->get; column++) {
        struct heading heading = metric_heading(metric, column->heading);
        if (column->showing != SHOW_ON_REQUEST && column->showing != SHOW_TO_PEOPLE)
            set_cell_field(object, &heading, column->get(figures, column->which));
    }
    return object;
}

static bool is_ever_above_zero(struct sums *sums) {
    const sample_list *samples = sums_samples(sums);
    vec_each (sample, samples)
        if (sample->value > 0)
            return true;
    return false;
}

void present_gap(struct document *document, struct report *report, const struct column *metric,
                 const struct figures *figures, bool stands_out) {
    json_object_set_new(document->head, "between_ops", figures_to_json(report, metric, figures));
    bool has_host = report->scopes.len > 0 && report->scopes.at->scope == SCOPE_HOST;
    if (!report->view->for_people || !has_host || !is_ever_above_zero(figures->sums))
        return;
    struct label labels[KEY_COUNT] = {{str_of(GAP_LABEL)}};
    for (size_t i = 1; i < report->query->by.len; i++)
        labels[i].value = str_of("");
    struct row_source source = {.arena = &document->arena, .columns = &report->columns};
    struct row row = {document_labels(document, labels, report->query->by.len),
                      make_cells(&source, figures)};
    struct table *table = &report->scopes.at->table;
    vec_push(&table->rows, row);
    if (stands_out) {
        memmove(table->rows.at + 1, table->rows.at, (table->rows.len - 1) * sizeof row);
        table->rows.at[0] = row;
    }
}

const char *metric_title(struct document *document, const struct column *metric) {
    return document_printf(
        document, "%s%s", metric->heading.name,
        document_quantity(document, metric->heading.quantity) == AS_TIME ? " time" : "");
}
