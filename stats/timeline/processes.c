#include "stats/timeline/processes.h"

#include "stats/timeline/launches.h"

/* Sets the process of each device site that has a launch. */
static void follow_launches(const struct trace *trace, uint32_t *processes) {
    struct launches launches = {0};
    id_list launchers = {0}; /* the process of each launch */
    vec_each (track, &trace->tracks)
        for (size_t i = 0; track->scope == SCOPE_HOST && i < track->spans.len; i++) {
            const struct span *span = &track->spans.at[i];
            int64_t correlation = span_number(trace, span, NUMBER_CORRELATION);
            if (correlation == NO_NUMBER)
                continue;
            launches_add(&launches, span_site(trace, span), correlation);
            vec_push(&launchers, span_site(trace, span)->process);
        }
    vec_each (track, &trace->tracks)
        for (size_t i = 0; track->scope == SCOPE_DEVICE && i < track->spans.len; i++) {
            const struct span *span = &track->spans.at[i];
            uint32_t launch;
            if (processes[span->site] == 0 && launchers.at &&
                launches_find(&launches, span_site(trace, span),
                              span_number(trace, span, NUMBER_CORRELATION),
                              &launch) == LAUNCH_FOUND)
                processes[span->site] = launchers.at[launch];
        }
    vec_free(&launchers);
    launches_free(&launches);
}

static uint32_t *owner_of_device(struct tuples *devices, id_list *owners, const struct site *site) {
    uint32_t number = tuples_number(devices, (const uint32_t[]){site->job, site->process}, 2);
    return vec_slot(owners, number);
}

uint32_t *processes_of_sites(const struct trace *trace) {
    uint32_t *processes = mem_alloc(trace->sites.len, sizeof *processes);
    follow_launches(trace, processes);
    struct tuples devices = {0};
    id_list owners = {0}; /* by device */
    for (size_t i = 0; i < trace->sites.len; i++)
        if (processes[i] != 0)
            *owner_of_device(&devices, &owners, &trace->sites.at[i]) = processes[i];
    for (size_t i = 0; i < trace->sites.len; i++) {
        const struct site *site = &trace->sites.at[i];
        if (processes[i] == 0 && site->scope == SCOPE_DEVICE)
            processes[i] = *owner_of_device(&devices, &owners, site);
        if (processes[i] == 0)
            processes[i] = site->process;
    }
    tuples_free(&devices);
    vec_free(&owners);
    return processes;
}
