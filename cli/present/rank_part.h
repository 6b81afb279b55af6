/* The document that `opstat ranks --part` saves, and parser/rank_part.c reads. */
#pragma once

#include "formats/document.h"
#include "stats/analyses/collectives.h"
#include "stats/tally.h"

/* Adds a table for each rank. */
void present_rank_part(struct document *document, const rank_list *ranks,
                       const struct tally *tally);
