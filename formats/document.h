/* All that a command has to say, in a form that every writer takes: tables, and the words and
 * figures around them. Texts are raw, for each writer to escape in its own way. */
#pragma once

#include "base/intern.h"
#include "base/json.h"
#include "base/table.h"
#include "formats/page_data.h"
#include "trace/paths.h"
#include "trace/warnings.h"

typedef VEC(const char *) text_list;

/* In bytes. A comment on a pull request may have 65,536 characters, and people add to it. */
enum { COMMENT_LIMIT = 59000 };

/* A path of ops, and the time spent at its end. */
struct stack {
    uint32_t path; /* one of the document's */
    int64_t self;
};

struct section {
    const struct table *table;
    const char *caption;
    enum tone tone;     /* of the caption */
    bool runs_on;       /* it continues the section before it, without a gap */
    json_t *fields;     /* what scripts get beside the rows; owned, and may be NULL */
    const char *remark; /* a line under the caption; may be NULL */

    /* Each of these is filled only for a format that needs it. */
    VEC(struct stack) stacks;
    chart_list charts;
    const char *title; /* for a page, whose reader sorts: the caption without the order, or NULL */
};

/* Whether what was checked is in order. */
struct outcome {
    const char *sentence; /* NULL if nothing was checked */
    enum tone tone;
    text_list reasons;
};

/* One of a numbered list of things to do. */
struct item {
    const char *figure, *sentence, *advice;
    const char *command; /* that shows more */
};

/* Where a long result goes a part at a time, so that it is never held whole. */
struct byte_sink {
    void (*take)(void *context, struct str bytes); /* may be NULL */
    void *context;
};

/* Starts zeroed. Its tables, warnings and paths are borrowed. */
struct document {
    json_t *head, *tail; /* what scripts get before and after the tables; owned */
    text_list headings, notes;
    VEC(struct item) items; /* for people, before the sections */
    VEC(struct section) sections;
    struct outcome outcome;
    const char *lead;  /* the result in a sentence, for a format that is passed on; may be NULL */
    size_t size_limit; /* of such a format, in bytes; 0 for none */
    const struct warnings *warnings;
    struct byte_sink early_output;

    const struct table *blank; /* its headings stand even if there is no section; may be NULL */
    bool has_scopes;           /* each table is of one scope */
    bool has_named_tables;
    bool has_plain_weights; /* its times are weights of an unknown unit, and people get them so */
    VEC(struct table *) own_tables;
    struct page_data page;

    const struct paths *paths; /* of the stacks */
    const struct interner *op_names;
    struct arena arena;
};

/* Keeps the text for as long as the document lives, and empties the buffer. */
const char *document_keep(struct document *document, struct buf *text);
PRINTF_LIKE(2) const char *document_printf(struct document *document, const char *format, ...);

/* For people: "61.20 ms", or a plain weight. */
void document_add_time(const struct document *document, struct buf *text, double nanoseconds);
/* How people are shown a quantity. */
enum quantity document_quantity(const struct document *document, enum quantity quantity);
/* Applies that to the columns of all its tables and charts. */
void document_adapt_columns(struct document *document);

/* Copies that live as long as the document. */
const struct cell *document_cells(struct document *document, const struct cell *cells,
                                  size_t count);
const struct label *document_labels(struct document *document, const struct label *labels,
                                    size_t count);

/* A flat table that the document owns. Its headings are copied. */
struct table *document_table(struct document *document, const char *name,
                             const struct key_heading *keys, size_t key_count,
                             const struct heading *columns, size_t column_count);
/* Copies as many labels and cells as the table has keys and columns. */
void document_add_row(struct document *document, struct table *table, const struct label *labels,
                      const struct cell *cells);

/* A writer calls this between rows. It may take all but the last byte out of `out`. */
void document_flush(const struct document *document, struct buf *out);

void document_free(struct document *document);
