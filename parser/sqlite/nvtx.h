/* The text of an NVTX or ROCTx range, to which PyTorch's emit_nvtx() adds the details of each call:
 * "aten::mm, seq = 7, op_id = 31, sizes = [[4, 16], [16, 8]], input_op_ids = [(29,0), (0,-1)]". */
#pragma once

#include "trace/trace.h"

struct nvtx_text {
    struct str op;
    struct str sizes; /* STR_NULL if there are none */
};

struct nvtx_text nvtx_split(struct str text);
void nvtx_set_signature(struct trace *trace, struct site *site, struct str sizes);
