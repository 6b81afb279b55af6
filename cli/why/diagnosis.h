/* What to fix first in one job. */
#pragma once

#include "cli/job.h"
#include "stats/diagnosis/usual_run.h"

/* Its texts live as long as the diagnosis. */
struct finding {
    const struct rule *rule;
    struct cost_key key; /* of its largest part */
    double cost;         /* in each run; NAN if it costs memory */
    const char *subject;
    const char *amount; /* a figure that its sentence needs; may be NULL */
    const char *command,
        *options; /* that show it, each after a blank; NULL for what its subject suggests */
    bool is_about_all_inputs;
};

/* Starts zeroed. */
struct diagnosis {
    const struct settings *settings;
    const struct tally *tally;
    struct job job;
    bool has_job;
    size_t recordings; /* that it chose from */
    struct usual_run usual;
    VEC(struct finding) findings; /* the costliest first */
    struct arena arena;
};

/* Adds the selections and analyses that it comes from. */
void diagnosis_prepare_query(struct query *query);
/* The same without tables, which hold no fault. A million rows would take 12 s and 390 MiB. */
void diagnosis_prepare_for_faults(struct query *query);
/* Whether the user's filters leave whole runs, which is what it explains. */
bool diagnosis_suits(const struct query *query);

/* Chooses the recording and its usual run. False if there is no run to explain, or on an error of
 * the work's. Call diagnosis_free() either way. */
bool diagnosis_begin(struct diagnosis *diagnosis, struct work *work, struct tally *tally);
void diagnosis_free(struct diagnosis *diagnosis);

PRINTF_LIKE(2) const char *diagnosis_printf(struct diagnosis *diagnosis, const char *format, ...);
/* What the sentences call the device that is followed. */
const char *diagnosis_device_noun(const struct diagnosis *diagnosis);
/* The share of the GPU's peak that a usual run reaches, in percent; NAN if that is not known. */
double diagnosis_peak_percent(const struct diagnosis *diagnosis);
