/* Feeds an input to a parser in chunks, on several threads.
 *
 * Only `feed`, which sees the input in order, decides what the bytes mean. To spare it the bulk,
 * each chunk is first parsed on its own from a guessed boundary. That work is adopted only if
 * `feed` arrives exactly there, so a wrong guess costs time and never changes a result. */
#pragma once

#include "parser/io/source.h"

/* This many zero bytes follow every window, so that a parser may read whole words. */
enum { WINDOW_PADDING = 128 };

/* The longest event or line. */
enum { MAX_RECORD_MIB = 64, MAX_RECORD = MAX_RECORD_MIB << 20 };

struct window {
    const char *at, *end;
    uint64_t offset; /* of `at` in the input */
    bool last;       /* nothing follows */
};

static inline void window_advance(struct window *w, const char *to) {
    w->offset += (uint64_t)(to - w->at);
    w->at = to;
}

struct chunk_parser {
    void *context;

    /* Advances the window over as much as it can. The rest comes again, with more after it. */
    bool (*feed)(void *context, struct window *w, struct error *err);

    /* The rest may be left out. A batch starts zeroed, and is reused. */
    size_t batch_size;
    /* Parses the part of `w` that it can into `batch`, and returns that part. Runs on any thread,
     * so it uses only what is constant in `context`. */
    struct str (*parse_ahead)(const void *context, void *batch, struct window w);
    /* Whether `feed` is now where parse_ahead() assumes that it starts. May be NULL for "yes". */
    bool (*in_step)(const void *context);
    bool (*adopt)(void *context, void *batch, struct error *err);
    void (*release)(void *batch);
};

bool chunks_parse(struct source *src, const struct chunk_parser *parser, struct error *err);
