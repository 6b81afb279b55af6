/* The chart of a device's memory. */
#pragma once

#include "formats/document.h"
#include "stats/analyses/levels.h"

/* Draws the level over time, with the runs and the peak. */
void present_level_chart(struct document *document, const struct level *level, const char *title);
