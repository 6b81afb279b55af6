/* Compression and text encodings, told by their magic numbers. */
#pragma once

#include "parser/io/stream.h"

/* If `*s` starts with a known magic number, puts a decoder on top of it and returns the name of the
 * encoding. Otherwise returns NULL. */
const char *decoder_push(struct stream **s);
