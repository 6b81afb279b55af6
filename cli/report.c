/* opstat report */
#include "cli/commands.h"

bool run_report(struct work *work) {
    struct settings *s = work->settings;
    struct tally tally = {0};
    struct report report = {0};
    bool ok = work_begin(work) && work_gather(work, 0, s->inputs.len, &tally) &&
              report_build(&report, &tally, &s->query, &s->view, work->err);
    if (ok)
        s->format->write(&work->out, &report, &s->style);
    warnings_merge(&work->warnings, &tally.warnings);
    report_free(&report);
    tally_free(&tally);
    return ok;
}
