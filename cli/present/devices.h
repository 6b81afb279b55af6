/* What the devices did with their time, in words. */
#pragma once

#include "formats/document.h"
#include "stats/report/gpu.h"

/* The line under a report's device table. NULL if the query has no such analysis, or there is
 * nothing to say. */
const char *describe_shares(struct document *document, const struct tally *tally);
/* Notes how long the host worked outside the devices' time, if that is much. */
void note_host_outside_devices(struct document *document, text_list *lines,
                               const struct tally *tally);

/* "Of 76.01 ms idle, 54.33 waited for the host, ..." from the values of a row of gpu_rows(). */
void add_idle_causes(struct buf *text, const struct gpu_source *source, const struct cell *values);

/* The ops that the host was in while devices waited for it, longest first; `top` is 0 for all. */
void fill_waits(struct table *table, const struct gpu_source *source, bool for_people,
                uint32_t top);
