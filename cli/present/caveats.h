/* Keeps the columns of a report from misleading people: it hides some, and remarks on others. */
#pragma once

#include "cli/options/settings.h"
#include "formats/document.h"
#include "stats/report/report.h"

void present_column_caveats(struct document *document, const struct settings *settings,
                            struct report *report);
