/* A layer of bytes that can be looked at before it is read: a file, or a decoder over a stream. */
#pragma once

#include "base/error.h"

/* What went wrong in any layer of one input. After either is set, the layer that set it ends. */
struct stream_trouble {
    struct error failure; /* the input could not be read */
    const char *damage;   /* it could, but its encoding is cut or corrupt */
};

struct stream {
    /* Gives up to `size` bytes, which is at least STREAM_MIN_READ; 0 only at the end. */
    size_t (*produce)(struct stream *self, char *to, size_t size);
    void (*close)(struct stream *self); /* releases `state`; may be NULL */
    void *state;
    struct stream *inner; /* what a decoder reads, and owns */
    struct stream_trouble *trouble;

    struct buf ahead; /* produced but not yet read, from `ahead_used` on */
    size_t ahead_used;
    bool ended;
};

enum { STREAM_MIN_READ = 16 };

/* The next bytes, at least `count` unless the stream ends first. Valid until the next call. */
struct str stream_peek(struct stream *s, size_t count);
/* Passes over bytes that were peeked at. */
void stream_skip(struct stream *s, size_t count);
/* Fills `to` unless the stream ends first. */
size_t stream_read(struct stream *s, char *to, size_t size);
void stream_free(struct stream *s);
