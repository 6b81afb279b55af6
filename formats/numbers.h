/* Numbers for people to read. */
#pragma once

#include "base/buf.h"
#include "base/table.h"

/* The unit in which `nanoseconds`, and the smaller times beside it, read well at three decimals. */
enum scale readable_unit(double nanoseconds);

/* Times are in `unit`, which is not written. Null is "-". */
void add_cell(struct buf *out, struct cell cell, enum quantity quantity, enum scale unit);
void add_cell_with_unit(struct buf *out, struct cell cell, enum quantity quantity, enum scale unit);

/* With a unit of its own: "61.20 ms". */
void add_duration(struct buf *out, double nanoseconds);
/* "1 run", "2 runs". */
void add_counted(struct buf *out, uint64_t count, const char *noun);

/* "6.0 MiB" */
void add_bytes(struct buf *out, double bytes);
