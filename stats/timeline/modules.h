/* The model's modules, which are Python frames, and so are no ancestors of the host's spans. */
#pragma once

#include "base/regex.h"
#include "stats/timeline/covers.h"
#include "trace/trace.h"

/* Starts zeroed. */
struct modules {
    struct covers classes;  /* of the innermost frame */
    struct covers matching; /* 1 in any frame that matches --under */
    VEC(struct forward_op) forward_ops;
    VEC(struct forward_thread) forward_threads;
};

/* Each returns whether it found any frame. The first also notes the
 * class of each forward op. */
bool modules_find_classes(struct modules *modules, const struct trace *trace);
bool modules_find_matching(struct modules *modules, const struct trace *trace,
                           struct regex_memo *under);

/* The class in which the forward op of one of autograd's spans ran; 0 if that is not known. */
uint32_t modules_of_forward_op(const struct modules *modules, const struct trace *trace,
                               const struct span *backward);

void modules_free(struct modules *modules);
