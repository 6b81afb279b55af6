/* The ways to write a document. Each writes valid UTF-8 in which names stay text. */
#pragma once

#include "base/names.h"
#include "formats/document.h"

struct style {
    bool has_unit; /* else people get a readable one, and CSV has nanoseconds */
    enum scale unit;
    bool colour, is_terminal;
    size_t width; /* that text must fit into; 0 for any */
};

typedef void document_writer(struct buf *out, const struct document *document,
                             const struct style *style);

struct format {
    const char *name, *extensions[3];
    document_writer *write;
    bool for_people;
    bool has_fixed_columns; /* scripts go by their positions, so no new one comes unasked */
    bool is_passed_on;      /* its reader has not seen the command line */
    bool nests_rows;        /* it shows a level of rows for each key */
    uint32_t top;           /* the rows shown unless the user says otherwise; 0 for all */
    bool needs_stacks;      /* it writes those, and no table */
    bool shows_charts;
};

/* Ends with a zeroed row. The first is the default. */
extern const struct format formats[];

#define FORMAT_NAMES NAMES_OF_ROWS(formats, UP_TO_NULL)

document_writer write_text, write_csv, write_json, write_markdown, write_folded, write_html;

/* The outcome alone, as text. */
document_writer write_outcome;

/* By the extension of `path`. NULL if it names none. */
const struct format *format_for_path(struct str path);
