/* The family of an op or a kernel: what kind of arithmetic it does, going by its name. */
#pragma once

#include "base/str.h"

enum family {
    FAMILY_MATMUL,
    FAMILY_ATTENTION,
    FAMILY_CONVOLUTION,
    FAMILY_NORMALIZATION,
    FAMILY_ELEMENTWISE,
    FAMILY_REDUCTION,
    FAMILY_INDEXING,
    FAMILY_LAYOUT,
    FAMILY_COMMUNICATION,
    FAMILY_COPY,
    FAMILY_COUNT,
    NO_FAMILY = FAMILY_COUNT,
};

extern const char *const family_names[FAMILY_COUNT];

enum family family_of(struct str name, bool is_kernel);
