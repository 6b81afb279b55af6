/* A table as a description, its *layout*, and the *sheet* that is being read by one.
 * The two drivers, csv.c and aligned.c, cut lines into cells; this file says what cells mean. */
#pragma once

#include "parser/io/lines.h"
#include "parser/tables/numerals.h"
#include "trace/trace.h"

enum { MAX_COLUMNS = 24, MAX_TITLES = 6 };

/* Every layout lists the column of names first. */
enum { COLUMN_NAME };

enum content {
    AS_WORD, /* text without blanks; so is any column that the layout does not list */
    AS_TEXT,
    AS_COUNT,
    AS_TIME,
    AS_FIGURE, /* a number that may be "nan" or end in "%"; its value is in thousandths */
};

struct layout_column {
    const char *titles[MAX_TITLES]; /* as title_is() takes them */
    enum content content;
    bool required;
    bit_set measures; /* to which its value is added */
    enum scale scale; /* of a time, unless its title or its cell has a unit */
    bool may_be_negative;
    unsigned more_words; /* that a cell has after its first, in aligned text */
};

struct sheet;

struct layout {
    const char *what;            /* for messages: "Stan's profile" */
    const char *const *signs;    /* the phrases that its header mentions, the rarest first */
    const char *const *lead_ins; /* as table_read_lines() takes them */
    const struct layout_column *columns;
    size_t column_count;
    bool lists_spans; /* rather than sums */

    void (*add_row)(struct sheet *sheet);
    /* The rest may be NULL. */
    /* Whether the row's numbers agree. It tells a row from a line that merely looks like one. */
    bool (*adds_up)(const struct sheet *sheet);
    void (*open_table)(struct sheet *sheet);
    /* Sees each line that is neither a header nor a row, and says whether it ends the table. */
    bool (*ends_table)(struct sheet *sheet, struct str text);
    void (*finish)(struct sheet *sheet);
};

/* A column that the layout does not list. */
enum { UNLISTED = MAX_COLUMNS };

struct header {
    VEC(uint8_t) order;             /* the layout's column for each cell, or UNLISTED */
    bit_set columns;                /* those that it has */
    const char *title[MAX_COLUMNS]; /* the one of its titles by which each was found */
    enum scale scale[MAX_COLUMNS];
    size_t start[MAX_COLUMNS]; /* of each title in the line, in aligned text */
    char separator;            /* 0 for aligned text */
};

struct sheet {
    const struct layout *layout;
    struct trace *trace;
    void *state; /* the layout's own */

    struct header header;
    enum decimal_mark mark; /* as the latest row that told it */

    /* The row in hand, by column. A cell that is absent has no text, and the value 0. */
    uint64_t line;
    struct str text[MAX_COLUMNS];
    int64_t value[MAX_COLUMNS];

    VEC(struct str) cells; /* for the drivers */
    struct buf unquoted;
};

void sheet_free(struct sheet *sheet);

/* What a driver makes of a line. */
enum row_fit {
    ROW_FITS,
    ROW_MAY_FIT, /* by taking separators as part of its name */
    ROW_DAMAGED,
    ROW_FOREIGN, /* the header of some other table */
    ROW_NONE,
};

/* Whether the next cell of a header could have this title. */
bool header_knows(const struct header *header, const struct layout *layout, struct str title);
/* Adds the next cell, and returns its column. */
size_t header_add(struct header *header, const struct layout *layout, struct str title);

static inline bool sheet_has(const struct sheet *sheet, size_t column) {
    return set_has(sheet->header.columns, (unsigned)column);
}

/* Whether the text could be a number of some column. */
bool looks_numeric(struct str text);
/* A time that may end in its unit; else it is in `scale`. */
bool sheet_read_time(const struct sheet *sheet, struct str text, enum scale scale, int64_t *out);
/* Gives each cell of the row its value. On failure `*faulty` is the column that has none. */
bool sheet_read_values(struct sheet *sheet, size_t *faulty);

struct measures sheet_measures(const struct sheet *sheet);
/* Whether the row's total is its count times its mean, or the row lacks one of them. */
bool sheet_mean_agrees(const struct sheet *sheet, size_t total, size_t count, size_t mean);
