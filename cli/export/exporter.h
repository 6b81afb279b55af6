/* Writes the selected spans as a Chrome trace, while the walk hands them out. */
#pragma once

#include "cli/output.h"
#include "stats/analysis.h"

/* Zero it and set `output`. It takes one trace at a time. */
struct exporter {
    struct output *output;
    struct buf pending;
    bool has_events;
    struct interner used_pids, used_tids;
    int64_t last_made_up_id;
    uint64_t earlier_launches, arrows;
};

/* Its one setting is a pointer to the exporter. */
extern const struct analysis export_analysis;

/* Ends the document. */
void exporter_finish(struct exporter *exporter);
void exporter_free(struct exporter *exporter);
