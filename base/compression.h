/* The kinds of compression, and the extensions of files that have them. */
#pragma once

#include "base/str.h"

enum compression { COMPRESSION_NONE, COMPRESSION_ZLIB, COMPRESSION_GZIP, COMPRESSION_ZSTD };

/* Takes a .gz or .zst off the end of `path`. */
static inline enum compression compression_take_extension(struct str *path) {
    if (str_strip_suffix(path, ".gz"))
        return COMPRESSION_GZIP;
    return str_strip_suffix(path, ".zst") ? COMPRESSION_ZSTD : COMPRESSION_NONE;
}
