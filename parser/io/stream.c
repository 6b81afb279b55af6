#include "parser/io/stream.h"

enum { READ_AHEAD = 64 << 10 };

static size_t produce(struct stream *s, char *to, size_t size) {
    size_t got = s->ended ? 0 : s->produce(s, to, size);
    s->ended |= got == 0;
    return got;
}

static struct str waiting(const struct stream *s) {
    return str_drop(buf_str(&s->ahead), s->ahead_used);
}

struct str stream_peek(struct stream *s, size_t count) {
    struct str have = waiting(s);
    if (have.len >= count || s->ended)
        return have;
    if (have.len > 0)
        memmove(s->ahead.at, have.at, have.len);
    s->ahead.len = have.len;
    s->ahead_used = 0;
    while (s->ahead.len < count && !s->ended) {
        vec_reserve(&s->ahead, READ_AHEAD);
        s->ahead.len += produce(s, s->ahead.at + s->ahead.len, READ_AHEAD);
    }
    return waiting(s);
}

void stream_skip(struct stream *s, size_t count) {
    s->ahead_used += count;
}

size_t stream_read(struct stream *s, char *to, size_t size) {
    size_t done = 0;
    for (size_t got = 1; done < size && got > 0; done += got) {
        size_t room = size - done;
        if (waiting(s).len == 0 && room >= STREAM_MIN_READ) {
            got = produce(s, to + done, room);
        } else {
            struct str have = stream_peek(s, 1);
            got = MIN(have.len, room);
            memcpy(to + done, have.at, got);
            stream_skip(s, got);
        }
    }
    return done;
}

void stream_free(struct stream *s) {
    while (s) {
        struct stream *inner = s->inner;
        if (s->close)
            s->close(s);
        vec_free(&s->ahead);
        free(s);
        s = inner;
    }
}
