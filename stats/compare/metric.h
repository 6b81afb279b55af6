/* The column of a report that a diff or a trend follows. It may be any that adds up. */
#pragma once

#include "stats/report/report.h"

/* As view_prepare_query(), so that each row keeps the metric for each run. */
void metric_prepare_query(const struct column *metric, const struct view *view,
                          struct query *query);

/* As report_add_up(), without the tables in which no row has the metric. Fails if a saved report
 * lacks it. */
bool metric_add_up(struct report *report, const struct column *metric, const struct tally *tally,
                   const struct query *query, struct error *err);

/* The columns that hold a metric are defined as times. These give them its own quantity. */
struct heading metric_heading(const struct column *metric, struct heading heading);
void metric_set_headings(const struct column *metric, struct report *report);
