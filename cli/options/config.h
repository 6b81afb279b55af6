/* The YAML configuration. */
#pragma once

#include "cli/options/choices.h"
#include "parser/logs/patterns.h"
#include "parser/reader.h"
#include "stats/report/budget.h"
#include "trace/relabel.h"

/* All but its defaults. Starts zeroed. */
struct configuration {
    bool has_patterns;
    struct log_patterns patterns;
    label_rules labels;
    rename_list renames;
    budget_list budgets;
    struct interner texts; /* of the defaults */
};

/* Adds the file's defaults to `choices`. An error names the file and the line. */
bool config_load(struct configuration *config, const char *path, struct choices *choices,
                 struct error *err);

/* Lends the configuration's rules to the query and the readers, and adds them to what a report
 * records. */
bool config_apply(struct configuration *config, struct query *query, struct read_options *reading,
                  json_t *recorded, struct error *err);

void config_free(struct configuration *config);
