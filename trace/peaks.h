/* The most FLOPs that known GPUs can do in a second, without sparsity. */
#pragma once

#include "base/str.h"

/* `type` is that of a signature's tensor, or "tf32". 0 if the peak is not known. */
double peak_of(struct str gpu, struct str type);

/* A signature says f32 for both, so only a kernel's name tells. */
bool kernel_uses_tf32(struct str name);
