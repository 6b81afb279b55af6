#include "parser/io/source.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "parser/io/decoders.h"

enum { MAX_ENCODINGS = 4 }; /* there are gzip files that hold themselves */

static void count_progress(const struct source *src, size_t bytes) {
    if (src->tuning.progress)
        atomic_fetch_add_explicit(src->tuning.progress, bytes, memory_order_relaxed);
}

/* After a read that failed. Whoever shares a pipe with us may have made it non-blocking. */
static bool wait_to_retry(int fd) {
    if (errno == EAGAIN && poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, -1) >= 0)
        return true;
    return errno == EINTR;
}

static uint64_t size_now(int fd) {
    struct stat status;
    return fstat(fd, &status) == 0 ? (uint64_t)status.st_size : 0;
}

static size_t file_produce(struct stream *s, char *to, size_t size) {
    const struct source *src = s->state;
    ssize_t got;
    do
        got = read(src->fd, to, size);
    while (got < 0 && wait_to_retry(src->fd));
    if (got < 0) {
        error_set_kind(&s->trouble->failure, ERROR_UNREADABLE, "cannot read: %s", strerror(errno));
        return 0;
    }
    if (got == 0 && size_now(src->fd) < src->stored_size)
        error_set_kind(&s->trouble->failure, ERROR_UNREADABLE, "the file shrank while it was read");
    count_progress(src, (size_t)got);
    return (size_t)got;
}

static uint64_t size_if_seekable(int fd) {
    struct stat status;
    bool seekable = fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && !lseek(fd, 0, SEEK_CUR);
    return seekable ? (uint64_t)status.st_size : 0;
}

bool source_open(struct source *src, const char *path, struct read_tuning tuning,
                 struct error *err) {
    int fd = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return error_set_kind(err, ERROR_UNREADABLE, "cannot open: %s", strerror(errno));
    *src = (struct source){.tuning = tuning, .fd = fd, .plain_size = size_if_seekable(fd)};
    src->stored_size = src->plain_size;
    src->stream = mem_alloc(1, sizeof *src->stream);
    *src->stream = (struct stream){.produce = file_produce, .state = src, .trouble = &src->trouble};

    const char *encoding;
    for (int i = 0; i < MAX_ENCODINGS && (encoding = decoder_push(&src->stream)); i++) {
        buf_list(&src->encodings, str_of(encoding));
        src->plain_size = 0;
    }
    if (str_is(source_peek(src, 3), BYTE_ORDER_MARK))
        source_skip(src, 3);
    return true;
}

void source_close(struct source *src) {
    stream_free(src->stream);
    vec_free(&src->encodings);
    close(src->fd);
}

struct str source_peek(struct source *src, size_t count) {
    struct str next = stream_peek(src->stream, count);
    next.len = MIN(next.len, count);
    return next;
}

void source_skip(struct source *src, size_t count) {
    struct str passed = source_peek(src, count);
    for (size_t i = 0; i < passed.len; i++)
        src->lines_skipped += passed.at[i] == '\n';
    stream_skip(src->stream, count);
    src->offset += count;
}

size_t source_read(struct source *src, char *to, size_t size) {
    size_t got = stream_read(src->stream, to, size);
    src->offset += got;
    return got;
}

bool source_check(const struct source *src, struct error *err) {
    return !failed(&src->trouble.failure) || error_pass_on(err, &src->trouble.failure);
}

bool source_read_at(const struct source *src, char *to, size_t size, uint64_t offset,
                    struct error *err) {
    for (size_t done = 0; done < size;) {
        ssize_t got = pread(src->fd, to + done, size - done, (off_t)(offset + done));
        if (got == 0)
            return error_set_kind(err, ERROR_UNREADABLE, "the file shrank while it was read");
        if (got < 0 && errno != EINTR)
            return error_set_kind(err, ERROR_UNREADABLE, "cannot read: %s", strerror(errno));
        done += (size_t)MAX(got, 0);
    }
    count_progress(src, size);
    return true;
}

bool source_read_all(struct source *src, struct buf *out, struct error *err) {
    enum { STEP = 64 << 10 };
    for (size_t got = STEP; got == STEP; out->len += got) {
        vec_reserve(out, STEP);
        got = source_read(src, out->at + out->len, STEP);
    }
    return source_check(src, err);
}
