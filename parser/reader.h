/* What every input format implements. A new one is a file of its own and a row in registry.c. */
#pragma once

#include "parser/io/source.h"
#include "trace/relabel.h"
#include "trace/rename.h"

/* How much of an input a probe sees. */
enum { HEAD_SIZE = 64 << 10 };

/* What the user says about how to read. It borrows its pointers, and each may be NULL. */
struct read_options {
    const char *format; /* NULL to tell it from the content */
    const struct log_patterns *patterns;
    const struct compile_notes *compile_notes;
    const label_rules *labels;
    const rename_list *renames;
    const struct json_t *recorded;  /* the options in force, as a report records them */
    const struct json_t *selecting; /* a list of the names of all options that select spans */
    int64_t sample_time; /* the nanoseconds that a weight of 1 stands for; 0 if unknown */
    struct read_tuning tuning;
    bool skims; /* set by trace_read(): it will read again if a trace says that it needs more */
};

enum likeness { UNLIKE, POSSIBLE, CERTAIN };

struct reader {
    const char *name, *help;

    /* A document is told by how it starts. */
    enum likeness (*probe)(struct str head);
    /* A log or table may lie anywhere in a program's output: it is told by the first of these
     * texts to occur. Ends with NULL. */
    const char *const *signs;
    /* And by this, which returns where its first sign is, or NULL. */
    const char *(*find_sign)(struct str text);
    /* For long logs, a quick test that spares a line the search for other formats. May be NULL. */
    bool (*is_own_line)(struct str text);

    /* Fills the trace, or sets its error. With ERROR_NO_DATA the trace is whole, but empty. */
    void (*read)(struct source *src, const struct read_options *options, struct trace *trace);
    enum precedence precedence;
};

/* Says in the trace that it is of this reader's format. */
void reader_claim(const struct reader *reader, struct trace *trace);

/* Where the first of its signs is, or NULL. */
const char *reader_find_sign(const struct reader *reader, struct str text);

/* Warns if the compression or encoding of what was read was cut or corrupt. */
void warn_of_damage(struct warnings *warnings, const char *path, const struct source *src);
