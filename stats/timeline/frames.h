/* The user's own frames of Python, which are no ancestors of the host's spans. */
#pragma once

#include "base/intervals.h"
#include "trace/trace.h"

/* Starts zeroed. */
struct frames {
    VEC(struct user_frame) all; /* thread by thread, and each in the order of its spans */
    VEC(struct frame_range) of_threads;
    uint32_t main_thread; /* that has the most */
};

/* The trace's sites must have the key `source`. */
void frames_find(struct frames *frames, const struct trace *trace);
void frames_free(struct frames *frames);

/* The innermost that covers over half of `time`, or NULL. A thread without any, such as autograd's,
 * has those of the main thread, which waits for it. */
const struct span *frames_around(const struct frames *frames, uint32_t thread,
                                 struct interval time);
