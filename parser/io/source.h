/* The bytes of one input, whether file or pipe, decompressed and without a byte order mark. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

#include "parser/io/stream.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct line;

/* How to read. No setting here changes a result. */
struct read_tuning {
    unsigned threads;           /* 0 means 1 */
    size_t chunk_size;          /* 0 means the usual */
    bool portable;              /* use no vector instructions */
    _Atomic uint64_t *progress; /* counts the bytes of the file as stored; may be NULL */
};

struct source {
    struct stream *stream;
    struct stream_trouble trouble;
    struct read_tuning tuning;
    int fd;
    struct buf encodings;   /* outermost first, as "gzip, UTF-16" */
    uint64_t offset;        /* of the next byte, in the decoded text */
    uint64_t lines_skipped; /* line feeds in what source_skip() passed over */
    uint64_t plain_size;    /* not 0 if source_read_at() may be used */

    uint64_t stored_size; /* of a regular file when it was opened; else 0 */
    /* Is shown at least the lines that their reader has no use for. May be NULL. */
    void (*watch)(void *watcher, const struct line *line);
    void *watcher;
};

/* "-" is standard input. `src` must not move until it is closed, which it needs only on success. */
bool source_open(struct source *src, const char *path, struct read_tuning tuning,
                 struct error *err);
void source_close(struct source *src);

/* Exactly the next `count` bytes, or all that are left. Valid until the next call. */
struct str source_peek(struct source *src, size_t count);
void source_skip(struct source *src, size_t count);

/* Fills `to` unless the input ends or fails first; source_check() tells which. */
size_t source_read(struct source *src, char *to, size_t size);
bool source_check(const struct source *src, struct error *err);

/* Exactly `size` bytes of a plain file. Several threads may call it at once. */
bool source_read_at(const struct source *src, char *to, size_t size, uint64_t offset,
                    struct error *err);

/* All that is left. */
bool source_read_all(struct source *src, struct buf *out, struct error *err);

static inline void source_show_line(const struct source *src, const struct line *line) {
    if (src->watch)
        src->watch(src->watcher, line);
}
