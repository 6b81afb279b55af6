/* The one kind of table: what every command makes and every writer takes. Its rows are told apart
 * by labels, hold typed cells, and may nest. */
#pragma once

#include "base/decimal.h"
#include "base/vec.h"

enum tone { TONE_PLAIN, TONE_STRONG, TONE_MUTED, TONE_GOOD, TONE_BAD };

/* A verdict: one of a few fixed words, which gives its row a tone. */
struct word {
    const char *name;  /* for scripts */
    const char *shown; /* for people */
    enum tone tone;
};

/* A list in JSON. It is made only as it is written, and no other format has it. */
struct json_maker {
    struct json_t *(*make)(const void *subject);
    const void *subject;
};

/* By a bool. JSON has them as false and true. */
extern const struct word truth_words[2];

enum cell_type { CELL_NULL, CELL_INTEGER, CELL_REAL, CELL_TEXT, CELL_WORD, CELL_JSON };

/* Cells are most of a large table, and padding would nearly double them. */
struct __attribute__((packed)) cell {
    enum cell_type type : 8;
    union {
        int64_t integer;
        double real;
        const char *text;
        const struct word *word;
        const struct json_maker *maker;
    };
};

#define NULL_CELL ((struct cell){CELL_NULL})

static inline struct cell integer_cell(int64_t value) {
    return (struct cell){CELL_INTEGER, .integer = value};
}

static inline struct cell real_cell(double value) {
    return (struct cell){CELL_REAL, .real = value};
}

static inline struct cell text_cell(const char *text) {
    return (struct cell){CELL_TEXT, .text = text};
}

static inline struct cell word_cell(const struct word *word) {
    return (struct cell){CELL_WORD, .word = word};
}

/* 0 for a cell that holds no number. */
static inline double cell_number(struct cell cell) {
    if (cell.type == CELL_INTEGER)
        return (double)cell.integer;
    return cell.type == CELL_REAL ? cell.real : 0;
}

static inline double percent_of(double part, double whole) {
    return whole > 0 ? part * 100 / whole : 0;
}

/* As scripts get it. NULL for a cell that holds no text or word. */
const char *cell_text(struct cell cell);
/* For cells of one column that are not null. */
int cell_compare(struct cell a, struct cell b);

/* What a column holds, which decides how it is written. */
enum quantity {
    AS_COUNT,
    AS_TIME, /* nanoseconds */
    AS_BYTES,
    AS_BYTE_RATE, /* per second */
    AS_FLOPS,
    AS_FLOP_RATE,
    AS_SHARE, /* percent */
    AS_TIME_CHANGE,
    AS_COUNT_CHANGE,
    AS_PERCENT_CHANGE,
    AS_PROBABILITY,
    AS_TEXT,
};

static inline bool quantity_is_time(enum quantity quantity) {
    return quantity == AS_TIME || quantity == AS_TIME_CHANGE;
}

struct heading {
    const char *name; /* for scripts, without the unit */
    const char *title, *help;
    enum quantity quantity;

    /* The rest matters only to people. */
    bool is_running; /* it follows from the order of the top rows, and means nothing below them */
    bool is_chief;   /* a page shows it even on a phone */
    unsigned gives_way; /* on a narrow terminal, those with 1 are left out first; 0 for never */
    bool is_hidden;     /* it says nothing in this table, and is left out */
    bool follows_keys;  /* in a list, it stands after the labels */
    unsigned width;     /* in a list, the least */
};

struct key_heading {
    const char *name;
    bool is_number;
    /* The rest matters only to people. */
    bool is_hidden;     /* the caption says it already */
    bool stands_apart;  /* in a flat grid, it has a column of its own before the name */
    unsigned gives_way; /* as a column does, if it stands apart */
    bool is_said_once;  /* in a list, a value is not repeated on the next line */
    unsigned width;     /* in a list, the least */
};

struct label {
    struct str value;      /* STR_NULL for null */
    const char *remark;    /* for people, such as the name of a thread beside its id; may be NULL */
    const struct str *ops; /* for scripts: those of a path that cannot be split at each ';', up to
                              a STR_NULL; else NULL */
};

struct row_list {
    struct row *at;
    size_t len, cap;
    size_t hidden;            /* how many more there were */
    struct cell hidden_share; /* their percent of the table, or null */
};

struct row {
    const struct label *labels; /* one for each key; see the table's `nesting` */
    const struct cell *cells;   /* one for each column */
    struct row_list children;
};

enum row_nesting {
    ROWS_FLAT,
    ROWS_BY_KEY,  /* a level for each key; a row has the labels down to its level */
    ROWS_AS_TREE, /* to any depth; each row has one label, which names it among its siblings */
};

/* It owns its arrays of headings and rows, and borrows everything that those point to. */
struct table {
    const char *scope; /* may be NULL */
    const char *name;  /* instead, where a command has several kinds of table */
    VEC(struct key_heading) keys;
    VEC(struct heading) columns;
    struct row_list rows;
    enum row_nesting nesting;
    const struct cell *sum; /* of all rows; may be NULL */

    const char *sorted_by; /* the name of a column, or NULL */
    bool is_reversed;      /* the least comes first */
    double usual_time;     /* nanoseconds; people get a unit in which this reads well */
    bool is_list;          /* as text it has no titles, and each cell has its unit */
};

/* That of the row's verdict, or plain. */
enum tone row_tone(const struct table *table, const struct cell *cells);
/* Spares people the columns in which every row is null. */
void table_hide_empty_columns(struct table *table);
void table_free(struct table *table);
