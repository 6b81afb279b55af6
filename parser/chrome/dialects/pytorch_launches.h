/* What the launches of a PyTorch trace say about the trace: which kernels it lacks, and which
 * thread a call was really made on. Each needs the sites labelled. */
#pragma once

#include "trace/trace.h"

/* Warns of each run that lacks most of its kernels, or notes why all are missing. */
void pytorch_check_kernels(struct trace *trace);

/* Intel's profiler puts runtime calls on thread 0. Each goes to the thread of its op. */
void pytorch_rehome_calls(struct trace *trace);
