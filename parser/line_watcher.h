/* Watches the lines of a text for what its reader would pass over in silence: a block that was
 * lost, or a second encoding or format. Each is warned of as lost events. */
#pragma once

#include "parser/reader.h"

/* Zero it, and set `trace` and perhaps `reader`. */
struct line_watcher {
    struct trace *trace;
    const struct reader *reader; /* NULL if the user chose it, and so wants no other format */
    struct interner seen;        /* the names of what has been warned of */
    uint64_t *inspected;         /* hashes of the shapes of recent lines */
    struct buf shape;
};

/* Both must stay where they are while `src` is read. */
void line_watcher_attach(struct line_watcher *watcher, struct source *src);
void line_watcher_warn_of_zeros(const struct line_watcher *watcher, uint64_t line);
void line_watcher_free(struct line_watcher *watcher);
