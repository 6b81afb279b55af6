/* Where -o leads. An open descriptor, a device or a pipe is written through. A file is first made
 * under another name, and takes the place of the old one when it is whole.
 *
 * Those functions that return an int return 0 or the errno. */
#pragma once

#include "base/buf.h"

struct destination {
    int fd;       /* to write to */
    char *target; /* the file to make, with all links followed; NULL if `fd` is the place itself */
};

/* Only one can be open at a time. If it succeeds, call destination_close() in the end. */
int destination_open(struct destination *d, const char *path);
int destination_commit(struct destination *d);
void destination_close(struct destination *d);

/* The name of the file behind `fd`, for a library that opens it itself. NULL if it has none. */
const char *destination_temporary(const struct destination *d);

/* For a program that is about to die. SIGHUP, SIGINT, SIGQUIT and SIGTERM call it by themselves. */
void destination_remove_temporary(void);

/* It waits where a descriptor does not block. */
int write_fully(int fd, struct str bytes);
