/* The chart of a job's ranks. */
#pragma once

#include "formats/document.h"
#include "stats/ranks/lateness.h"

/* Draws who was late in which step. */
void present_rank_chart(struct document *document, const struct lateness *lateness,
                        const struct tally *tally);
