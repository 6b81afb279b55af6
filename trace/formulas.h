/* How many floating-point operations one call of an op takes. docs/flops.md lists the formulas. */
#pragma once

#include "trace/trace.h"

enum {
    FLOPS_UNKNOWN = -1, /* a shape or an argument is missing */
    LACKS_FORMULA = -2, /* by its name it is a matmul, a convolution or attention */
    NO_FORMULA = -3,
};

/* The count, or one of those. */
int64_t site_flops(const struct trace *trace, const struct site *site);
