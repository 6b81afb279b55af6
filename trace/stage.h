/* The key `stage`: what a step of vLLM, SGLang or TensorRT-LLM was for, going by its name. */
#pragma once

#include "trace/trace.h"

/* NULL for a step that does not say. */
const char *stage_name(enum stage stage);

void trace_label_stages(struct trace *trace);
