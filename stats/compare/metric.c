#include "stats/compare/metric.h"

void metric_prepare_query(const struct column *metric, const struct view *view,
                          struct query *query) {
    view_prepare_query(view, query, BIT(MEASURE_CALLS) | BIT(MEASURE_SELF) | BIT(metric->which));
    for (size_t selection = 0; selection < query->selections.len; selection++)
        query_add(query, selection, metric->analysis, NULL);
}

bool metric_add_up(struct report *report, const struct column *metric, const struct tally *tally,
                   const struct query *query, struct error *err) {
    if (!report_add_up(report, tally, query, err))
        return false;
    const char *name = metric->heading.name;
    vec_each (part, &report->scopes)
        if (set_has(part->sums.incomplete & part->sums.known, metric->which))
            return error_set(err, "a saved report lacks the column '%s'; save it with -c +%s", name,
                             name);
    size_t tables = report->scopes.len, kept = 0;
    vec_each (part, &report->scopes) {
        if (set_has(part->sums.known, metric->which))
            report->scopes.at[kept++] = *part;
        else
            sums_free(&part->sums);
    }
    report->scopes.len = kept;
    return kept > 0 || tables == 0 ||
           error_set(err, "--metric: no row has the column '%s'; a saved report needs -c +%s", name,
                     name);
}

struct heading metric_heading(const struct column *metric, struct heading heading) {
    if (quantity_is_time(heading.quantity) && !quantity_is_time(metric->heading.quantity))
        heading.quantity = metric->heading.quantity;
    return heading;
}

void metric_set_headings(const struct column *metric, struct report *report) {
    vec_each (heading, &report->blank.columns)
        *heading = metric_heading(metric, *heading);
    vec_each (part, &report->scopes)
        vec_each (heading, &part->table.columns)
            *heading = metric_heading(metric, *heading);
}
