/* A finding in words. The texts live as long as the diagnosis. */
#pragma once

#include "cli/why/rules.h"

const char *finding_sentence(struct diagnosis *diagnosis, const struct finding *finding);
const char *finding_advice(const struct diagnosis *diagnosis, const struct finding *finding);
/* An opstat command line that shows the evidence. */
const char *finding_command(struct diagnosis *diagnosis, const struct finding *finding);

/* A subject, short enough for a sentence. */
void add_subject(struct buf *text, struct str subject);
