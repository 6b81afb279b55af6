/* The family of an op or a kernel: what kind of arithmetic it does, going by its name. */
#pragma once

#include "base/str.h"
#include "trace/family_words.h"

extern const char *const family_names[FAMILY_COUNT];

enum family family_of(struct str name, bool is_kernel);
