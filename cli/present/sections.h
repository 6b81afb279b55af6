/* Puts a report's tables into a document. */
#pragma once

#include "formats/document.h"
#include "stats/report/report.h"

/* The document's tables will be those of this report. */
void present_layout(struct document *document, const struct report *report);

/* Its caption is the scope, `summary` and the order of the rows. The result is valid until the next
 * section is added. */
struct section *present_scope(struct document *document, const struct report *report,
                              const struct scope_report *part, const char *summary);

/* The name of a group of the report's, as "op / shape". */
void add_group_name(struct buf *text, struct document *document, const struct report *report,
                    uint32_t group);

/* A row as JSON has it in a table, with all the usual columns and without keys. */
json_t *figures_to_json(const struct report *report, const struct column *metric,
                        const struct figures *figures);

/* Shows the time in no op: to scripts as `between_ops`, and to people as a row of the host's table,
 * which is the first if it `stands_out`, and else the last. They are spared a row that is always 0.
 */
void present_gap(struct document *document, struct report *report, const struct column *metric,
                 const struct figures *figures, bool stands_out);

/* Says what a table's figures are of, as "self time" or "flops". */
const char *metric_title(struct document *document, const struct column *metric);
