/* What a span of the host is to a diagnosis, going by its name and its producer's labels. */
#pragma once

#include "trace/trace.h"

enum duty {
    DUTY_NONE,
    DUTY_WRAPPER,  /* an annotation, or one of autograd's: never an op */
    DUTY_INPUT,    /* it waits for the next batch */
    DUTY_COPY,     /* it only converts or rearranges */
    DUTY_TRANSFER, /* a call of the runtime that copies */
    DUTY_WAIT,     /* a call of the runtime that waits for the device */
    DUTY_RUNTIME,  /* any other */
    DUTY_GLOO,     /* a collective on the CPU */
    DUTY_FALLBACK, /* a node that its accelerator did not take */
    DUTY_SCALAR,   /* a node that its compiler did not vectorise */
};

struct site_duty {
    enum duty duty;
    bool is_always_op;     /* even where it has children */
    bool is_dispatched;    /* one by one, at a cost that a short call does not earn back */
    bool converts_scalars; /* by a `to` of its own, which is no fault */
    bool changes_type;     /* it is such a `to` */
};

/* One for each site. The caller frees them. */
struct site_duty *duties_of_sites(const struct trace *trace);

/* Whether the kernels that an op launches only convert or rearrange. */
bool op_only_copies(struct str op);
