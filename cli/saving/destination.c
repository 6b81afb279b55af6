#include "cli/saving/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/decimal.h"
#include "inputs/files.h"

enum { MAX_LINKS = 40, NO_DESCRIPTOR = -1 };

int write_fully(int fd, struct str bytes) {
    while (bytes.len > 0) {
        ssize_t written = write(fd, bytes.at, bytes.len);
        if (written >= 0)
            bytes = str_drop(bytes, (size_t)written);
        else if (errno == EAGAIN)
            poll(&(struct pollfd){fd, POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}

/* The temporary file */

static const int fatal_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
static char temporary[PATH_MAX];
static volatile sig_atomic_t has_temporary;

const char *destination_temporary(const struct destination *d) {
    return d->target && has_temporary ? temporary : NULL;
}

void destination_remove_temporary(void) {
    if (has_temporary)
        unlink(temporary);
    has_temporary = false;
}

static void die_tidily(int number) {
    destination_remove_temporary();
    signal(number, SIG_DFL);
    raise(number);
}

/* `how` is SIG_BLOCK or SIG_UNBLOCK. */
static void mask_fatal_signals(int how) {
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < ARRAY_LEN(fatal_signals); i++)
        sigaddset(&set, fatal_signals[i]);
    pthread_sigmask(how, &set, NULL);
}

/* With its slash; empty for the current one. */
static struct str folder_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return str_range(path, slash ? slash + 1 : path);
}

/* Its name is short, since the target's may be as long as a name can be. */
static int open_temporary(struct str folder) {
    mask_fatal_signals(SIG_BLOCK);
    for (size_t i = 0; i < ARRAY_LEN(fatal_signals); i++)
        if (signal(fatal_signals[i], die_tidily) == SIG_IGN)
            signal(fatal_signals[i], SIG_IGN);
    snprintf(temporary, sizeof temporary, "%.*s" TEMPORARY_PREFIX "XXXXXX", (int)folder.len,
             folder.at);
    int fd = mkstemp(temporary);
    has_temporary = fd >= 0;
    mask_fatal_signals(SIG_UNBLOCK);
    return fd;
}

/* What a path leads to */

static bool is_same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* The N of /dev/fd/N, by whatever name that folder goes. */
static int descriptor_named(const char *path) {
    struct str folder = folder_of(path);
    int64_t number;
    if (!decimal_count(str_of(path + folder.len), &number) || number > INT_MAX)
        return NO_DESCRIPTOR;
    char *own = str_copy(folder), *resolved = realpath(own, NULL),
         *ours = realpath("/dev/fd", NULL);
    bool is_ours = resolved && ours && strcmp(resolved, ours) == 0;
    free(own);
    free(resolved);
    free(ours);
    return is_ours ? (int)number : NO_DESCRIPTOR;
}

/* One at a time, since the last may dangle and one on the way may be a descriptor. */
static int follow_links(struct buf *path) {
    for (int links = 0; links < MAX_LINKS; links++) {
        int fd = descriptor_named(buf_cstr(path));
        char next[PATH_MAX];
        ssize_t len = fd == NO_DESCRIPTOR ? readlink(path->at, next, sizeof next) : 0;
        if (len <= 0)
            return fd;
        path->len = next[0] == '/' ? 0 : folder_of(path->at).len;
        buf_add(path, (struct str){next, (size_t)len});
    }
    return NO_DESCRIPTOR;
}

/* A log that our own output goes to must not be replaced under it. */
static int descriptor_writing_to(const struct stat *file) {
    struct stat status;
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
        if (fstat(fd, &status) == 0 && is_same_file(&status, file))
            return fd;
    return NO_DESCRIPTOR;
}

static int open_new_file(struct destination *d) {
    mode_t mask = umask(0);
    umask(mask);
    d->fd = open_temporary(folder_of(d->target));
    if (d->fd < 0)
        return errno;
    fchmod(d->fd, 0666 & ~mask); /* not every file system can */
    return 0;
}

static int open_replacement(struct destination *d, const struct stat *old) {
    if ((old->st_mode & 0222) == 0) /* which access() would not hold against root */
        return EACCES;
    if (access(d->target, W_OK) != 0)
        return errno;
    d->fd = open_temporary(folder_of(d->target));
    if (d->fd < 0) /* the file can be written, although its folder cannot */
        d->fd = open_temporary(str_of(P_tmpdir "/"));
    return d->fd < 0 ? errno : 0;
}

int destination_open(struct destination *d, const char *path) {
    *d = (struct destination){0};
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (!exists && errno != ENOENT)
        return errno;
    struct buf target = {0};
    buf_puts(&target, path);
    int fd = follow_links(&target);
    if (fd == NO_DESCRIPTOR && exists)
        fd = descriptor_writing_to(&old);
    if (fd != NO_DESCRIPTOR || (exists && !S_ISREG(old.st_mode))) {
        vec_free(&target);
        d->fd = fd != NO_DESCRIPTOR ? dup(fd) : open(path, O_WRONLY | O_NOCTTY);
        return d->fd < 0 ? errno : 0;
    }
    d->target = buf_detach(&target);
    int failure = exists ? open_replacement(d, &old) : open_new_file(d);
    if (failure != 0)
        free(d->target);
    return failure;
}

/* Gives the old file room for `size` bytes, or leaves it as it was. */
static int reserve(int fd, off_t size) {
    struct stat old;
    if (fstat(fd, &old) != 0)
        return errno;
    int failure = size > 0 ? posix_fallocate(fd, 0, size) : 0;
    if (failure != 0 && ftruncate(fd, old.st_size) != 0)
        return errno;
    return failure;
}

static int copy_over(const struct destination *d) {
    int fd = open(d->target, O_RDWR); /* posix_fallocate() may have to read */
    if (fd < 0)
        fd = open(d->target, O_WRONLY);
    if (fd < 0)
        return errno;
    off_t size = lseek(d->fd, 0, SEEK_END);
    int failure = size < 0 ? errno : reserve(fd, size);
    char block[1 << 16];
    ssize_t len = 0;
    for (off_t at = 0; failure == 0 && (len = pread(d->fd, block, sizeof block, at)) > 0; at += len)
        failure = write_fully(fd, (struct str){block, (size_t)len});
    if (len < 0 || (failure == 0 && ftruncate(fd, size) != 0))
        failure = errno;
    return close(fd) != 0 && failure == 0 ? errno : failure;
}

/* False if the new file could not be all that the old one is. */
static bool take_attributes(const struct destination *d, const struct stat *old) {
    if (old->st_nlink > 1 || fchown(d->fd, old->st_uid, old->st_gid) != 0)
        return false;
    fchmod(d->fd, old->st_mode & 0777);
    return true;
}

int destination_commit(struct destination *d) {
    if (!d->target)
        return 0;
    if (close(dup(d->fd)) != 0) /* where a network file system reports a full disk */
        return errno;
    struct stat old;
    bool exists = stat(d->target, &old) == 0;
    int failure = 0;
    mask_fatal_signals(SIG_BLOCK);
    if ((!exists || take_attributes(d, &old)) && rename(temporary, d->target) == 0)
        has_temporary = false;
    else /* a file that is mounted on its own cannot be replaced */
        failure = exists ? copy_over(d) : errno;
    mask_fatal_signals(SIG_UNBLOCK);
    return failure;
}

void destination_close(struct destination *d) {
    close(d->fd);
    destination_remove_temporary();
    free(d->target);
}
