/* Perfetto's clocks, brought onto one timeline.
 * A clock keeps the offset that it was first given, so no duration changes on the way. */
#pragma once

#include "base/decimal.h"
#include "base/id_map.h"
#include "base/vec.h"

enum { CLOCK_OF_LEGACY_EVENTS = 3, CLOCK_BY_DEFAULT = 6 }; /* monotonic, and boot time */

/* A zeroed one knows no clock. */
struct clocks {
    VEC(struct clock) all;
    struct id_map index; /* gives 1 + an index into `all` */
    uint64_t latest_key; /* of the clock that was last read, and what `index` gave for it */
    uint32_t latest;
};

/* Takes in a ClockSnapshot that came on the sequence of that id. */
void clocks_add_snapshot(struct clocks *clocks, uint32_t sequence, struct str snapshot);

/* Converts a timestamp to nanoseconds, and advances the clock if it counts in steps.
 * False if the clock was never declared, or the time is out of range. */
bool clocks_read(struct clocks *clocks, uint32_t sequence, uint32_t clock_id, uint64_t timestamp,
                 int64_t *out);

void clocks_free(struct clocks *clocks);
