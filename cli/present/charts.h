/* What some formats show beside the tables: stacks, or the words and charts of a page. */
#pragma once

#include "cli/options/settings.h"
#include "stats/compare/diff.h"
#include "stats/report/gpu.h"

/* Adds the selection that the format's stacks or charts come from. Folded stacks follow `key`. */
void charts_prepare_query(const struct format *format, struct query *query, enum key key);

/* Fills in what the format needs, for a document that has a section for each of the report's
 * scopes. `diff` is NULL unless the report is one's. */
void present_charts(struct document *document, const struct settings *settings,
                    const struct report *report, const struct diff *diff);
/* Likewise, and of the groups they need only those of the call tree. */
void present_flame_graphs(struct document *document, const struct settings *settings,
                          const struct report *report, const struct diff *diff);

/* Each of these does nothing unless the format is a page. */

/* What the devices did, for a report whose query was prepared for causes. */
void present_device_charts(struct document *document, const struct settings *settings,
                           struct tally *tally);
void present_gpu_page(struct document *document, const struct settings *settings,
                      const struct report *report, const struct gpu_source *source);
void present_calls_page(struct document *document, const struct settings *settings,
                        const struct report *report);

/* Fills in what a page of any command has. The document is otherwise whole. */
void present_page(struct document *document, const struct settings *settings);
