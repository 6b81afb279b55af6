/* What `opstat info` says of one input. */
#pragma once

#include "formats/format.h"

/* `tally` is of that input alone, by thread, with every key watched. */
void write_overview(struct buf *out, const char *path, const struct tally *tally,
                    const struct style *style);
