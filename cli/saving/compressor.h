/* Compresses a result, as the extension of its file asks. */
#pragma once

#include "base/buf.h"
#include "base/compression.h"

/* NULL for none. */
struct compressor *compressor_new(enum compression compression);
/* Returns the bytes that are ready, which are valid until the next call. */
struct str compressor_add(struct compressor *c, struct str bytes, bool is_last);
void compressor_free(struct compressor *c);
