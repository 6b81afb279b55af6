/* The charts of a trend. */
#pragma once

#include "formats/document.h"
#include "stats/compare/trend.h"

/* Adds a chart of each table's sum, and of the rows with the largest steps. */
void present_trend_charts(struct document *document, const struct trend *trend);
