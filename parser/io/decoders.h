/* Compression and text encodings, told by their magic numbers. */
#pragma once

#include "base/compression.h"
#include "parser/io/stream.h"

/* If `*s` starts with a known magic number, puts a decoder on top of it and returns the name of the
 * encoding. Otherwise returns NULL. */
const char *decoder_push(struct stream **s);

/* For compressed data within a file. Replaces `out` by as much as can be decoded, but stops once
 * that is longer than `limit`. Returns how the data is damaged, or NULL. */
const char *decode_bytes(enum compression compression, struct str bytes, size_t limit,
                         struct buf *out, struct error *err);
