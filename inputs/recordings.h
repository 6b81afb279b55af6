/* A recording is what one process recorded, in however many files and forms. This decides which
 * files belong together, and which of them need to be read. */
#pragma once

#include "inputs/files.h"
#include "trace/trace.h"

/* What reading a recording has told about it. */
struct contents {
    char *format;        /* of its files; NULL if none was read */
    const char *sums_up; /* these three are as in the trace */
    bool is_excerpt;
    enum precedence precedence;
    struct saved_report *saved; /* NULL unless it is a saved report */
    uint64_t runs;
    double self[SCOPE_COUNT]; /* before any selection */
};

struct recording {
    VEC(struct input_file *) files;
    struct contents contents;
    bool is_accepted; /* it counts in the result */
};

/* Inputs that are read together, such as one side of a diff. Starts zeroed. */
struct input_set {
    char *path; /* of the first input that it has */
    file_list files;
    VEC(struct recording) recordings;
};

/* Makes the recordings, once all files have been added. Without `joins_parts`, each file that says
 * something of its own is one. */
void input_set_group(struct input_set *set, bool joins_parts);
void input_set_free(struct input_set *set);

/* Returns whether the file could be read. */
typedef bool file_reader(void *context, struct input_file *file);

/* Reads each file that does not only repeat others which could be read, and sets all their states.
 */
void recording_read(const struct recording *recording, file_reader *read, void *context);
/* The file that was read because `failed` could not be; or NULL. */
const struct input_file *recording_stand_in(const struct recording *recording,
                                            const struct input_file *failed);
/* The first file that was read, or else the first. */
struct input_file *recording_main_file(const struct recording *recording);
