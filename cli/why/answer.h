/* A diagnosis as people and scripts get it. */
#pragma once

#include "cli/why/rules.h"

/* All that `opstat why` says, after the document's head. */
void present_answer(struct document *document, struct diagnosis *diagnosis);
/* Only the findings that are faults, for the top of a report's page. */
void present_faults(struct document *document, struct diagnosis *diagnosis);

/* The table `findings`, which is empty until then. */
struct table *findings_table(struct document *document);
