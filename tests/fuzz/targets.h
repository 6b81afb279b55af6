/* What the fuzzers try. Each aborts if a promise is broken; the sanitizers see to the rest. */
#pragma once

#include "base/str.h"

void fuzz_json(struct str input);
void fuzz_text(struct str input);
void fuzz_table(struct str input);
void fuzz_yaml(struct str input);
void fuzz_xplane(struct str input);
void fuzz_perfetto(struct str input);
void fuzz_nsys(struct str input);
void fuzz_rocpd(struct str input);
void fuzz_rpd(struct str input);
void fuzz_ninja(struct str input);
void fuzz_folded(struct str input);
void fuzz_trtexec(struct str input);
void fuzz_paddle(struct str input);
