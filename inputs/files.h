/* The files that the command line's inputs stand for. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/vec.h"

/* How the name of a file starts while -o writes it. */
#define TEMPORARY_PREFIX ".opstat-"

struct file_identity {
    uint64_t device, inode;
};

enum file_state {
    FILE_UNTRIED,
    FILE_PENDING, /* the files that it may repeat are being tried */
    FILE_READ,
    FILE_FAILED,
    FILE_REPEATED, /* it says nothing that the files which were read do not */
};

/* Files that together say all that another one does. A NULL ends them early. */
struct originals {
    struct input_file *of[3];
};

struct input_file {
    char *path;
    uint64_t size; /* 0 if unknown */
    struct file_identity identity;
    bool is_regular;
    bool found;     /* in a directory, rather than named */
    bool is_linked; /* found by way of a symbolic link */

    VEC(struct originals) repeats;     /* going by its name; any of these makes it needless */
    const struct input_file *unpacked; /* the file that it is a compressed copy of; may be NULL */
    enum file_state state;
    /* Why it is not opened, or why it does not count although it was. */
    enum error_kind problem;
    char *problem_text;
};
typedef VEC(struct input_file) file_list;

/* Adds `path`, or if it is a directory, the files below it in name order. */
bool files_add(file_list *files, const char *path, struct error *err);
/* Calls `visit` for each entry of a directory, in name order with numbers by value. False if `path`
 * cannot be listed. */
bool files_visit_entries(const char *path, void (*visit)(void *context, const char *entry),
                         void *context);
/* As files_add(), for such an entry. What is wrong with it becomes its problem. */
void files_add_entry(file_list *files, const char *path);
void files_free(file_list *files);

PRINTF_LIKE(3)
void file_set_problem(struct input_file *file, enum error_kind kind, const char *format, ...);

static inline bool file_counts(const struct input_file *file) {
    return file->state == FILE_READ && file->problem == ERROR_NONE;
}
