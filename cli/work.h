/* One command at work, and the steps that all commands share. */
#pragma once

#include "cli/options/settings.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "inputs/recordings.h"
#include "parser/onnx_mlir/notes.h"

/* Zero it and set the first two fields. What a command leaves in `out` is written only if the
 * command returns true. */
struct work {
    struct settings *settings;
    struct error *err;

    VEC(struct input_set) inputs; /* one for all inputs, or one for each */
    bool has_entries;             /* those are the entries of a directory */
    struct compile_notes compile_notes;
    struct progress progress;

    struct buf out, messages;
    struct warnings warnings;
    bool gate_failed;
    struct output output;
    bool is_output_open;
};

/* Lists the recordings: of all inputs together, unless the command keeps them apart. */
bool work_begin(struct work *work);

/* Completes the query, reads one of the work's sets of inputs, and moves the warnings so far to the
 * tally. Fails if none of its files is recognised, unless it is only an entry. */
bool work_gather(struct work *work, size_t set, struct tally *tally);

/* Writes the document with the work's warnings, in the format that was asked for. */
void work_write(struct work *work, struct document *document);

/* For a command that writes to `output` as it goes. It may be called again. */
bool work_open_output(struct work *work);
/* Writes what is left in `out`, and puts the file of -o in its place. */
bool work_finish_output(struct work *work);

void work_free(struct work *work);
