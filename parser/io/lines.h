/* Lines of a log as people save them: ended by LF, CRLF or CR, and perhaps in colour. */
#pragma once

#include "base/arena.h"
#include "parser/io/chunks.h"

#define NO_BREAK_SPACE "\u00a0"

struct line {
    struct str text; /* without colour codes and trailing blanks; padded like a window */
    uint64_t number;
    bool unfinished;   /* the input ends before the line does */
    bool is_lost;      /* it holds a block of zeros, and so has no text */
    bool follows_loss; /* set by lines_read(), which hands over no lost line */
};

/* Takes whole lines off a window. */
struct line_splitter {
    struct window *window;
    struct arena *arena; /* holds the lines that had colour codes removed */
    uint64_t number;     /* of the latest line */
    bool has_returns, has_escapes, has_zeros;
};

struct line_splitter lines_split(struct window *w, uint64_t lines_before, struct arena *arena);
/* The part of lines_next() that takes any line. */
bool lines_next_slowly(struct line_splitter *s, struct line *line);

/* False if the window holds no more whole lines. Its shortcut saves an onnx-mlir log 5%. */
static ALWAYS_INLINE bool lines_next(struct line_splitter *s, struct line *line) {
    struct window *w = s->window;
    bool is_plain =
        !s->has_returns && !s->has_escapes && !s->has_zeros && w->at[0] != BYTE_ORDER_MARK[0];
    const char *end = is_plain ? memchr(w->at, '\n', (size_t)(w->end - w->at)) : NULL;
    if (end && end - w->at <= MAX_RECORD) {
        *line = (struct line){str_trim_end(str_range(w->at, end)), ++s->number};
        window_advance(w, end + 1);
        return true;
    }
    struct line other; /* so that `line` can stay in registers */
    if (!lines_next_slowly(s, &other))
        return false;
    *line = other;
    return true;
}
/* Call when lines_next() has no more: fails if the line in hand is past the limit. */
bool lines_check_rest(const struct line_splitter *s, struct error *err);

/* Calls `take` for every line in order, until it returns false. Errors gain the line number. The
 * source's watcher sees the lines too. */
typedef bool line_taker(void *context, const struct line *line, struct error *err);
bool lines_read(struct source *src, line_taker *take, void *context, struct error *err);

/* Text that was copied from a web page or a chat has no-break spaces. The result is in `scratch`.
 */
struct str line_with_plain_spaces(struct str text, struct buf *scratch);

/* A logger may put a time or a rank before each line. Given `sample`, what stood before one known
 * line, removes the like from `text`, whose words and numbers may differ. Returns `text` if it has
 * none. */
struct str line_without_prefix(struct str text, struct str sample);
