/* A column is defined once. Help, sorting and all writers go by its row. */
#pragma once

#include "base/names.h"
#include "base/table.h"
#include "stats/analysis.h"
#include "stats/sums.h"

/* All that a row's cells are made from. */
struct figures {
    struct sums *sums; /* percentiles reorder its durations */
    double weight;     /* what its share of the table is reckoned by */
    double share, running_share;
    const struct per_run *per_run;       /* NULL unless runs are combined */
    uint32_t runs;                       /* that the row could have been in, if they are */
    bool shows_estimate;                 /* of its comparison, in place of the medians */
    const struct comparison *comparison; /* NULL unless two sides are compared */
    const struct history *history;       /* NULL unless it is followed through a series */
    const struct cell *values;           /* instead of all that, for a row of a listing */
};

enum showing {
    SHOW_ALWAYS,
    SHOW_IF_KNOWN,
    SHOW_ON_REQUEST,
    SHOW_UNLESS_FIXED, /* it is newer than the layout that scripts rely on */
    SHOW_TO_PEOPLE,
    SHOW_TO_SCRIPTS,
    SHOW_IN_JSON,
};

enum column_need {
    NEEDS_NOTHING,
    NEEDS_SHAPES,
    NEEDS_DEVICES,
    NEEDS_SIZES,
    NEEDS_ALLOCATIONS,
    NEEDS_PEAK
};

struct column {
    struct heading heading;
    struct cell (*get)(const struct figures *figures, unsigned which);
    unsigned which; /* for `get`, such as a measure or a percentile */
    enum showing showing;
    const struct analysis *analysis; /* that the query must run for it; may be NULL */

    int text_position;   /* people read the default columns in another order than scripts do */
    const char *twin;    /* people are spared both columns if they are the same in every row */
    const char *alias;   /* another name for it; may be NULL */
    bool follows_weight; /* a share, which is not known before the rows are sorted */
    bool ascends;        /* a sort puts its least first */
    const struct column *parts; /* saved beside a rate so that it can be merged; two, or NULL */
    enum column_need needs;     /* for the advice, when no row has the measure `which` */
};

typedef VEC(const struct column *) column_list;

/* The columns of one kind of table. */
struct column_set {
    const struct column *all; /* ends with a zeroed row */
    const char *default_sort; /* NULL to go by the keys */
    /* For a name that is not among all of them. It may be NULL, or return NULL. */
    const struct column *(*make)(struct str name);
    const char *listed_by; /* see struct names */
};

static inline struct names column_names(const struct column_set *set) {
    return (struct names){&set->all->heading.name, sizeof *set->all, UP_TO_NULL, set->listed_by};
}

/* Also by its alias, or as a field such as "total_ns". NULL if there is none. */
const struct column *column_find(const struct column_set *set, struct str name);
/* The same, with an error that helps to find the right name. */
const struct column *column_require(const struct column_set *set, struct str name,
                                    struct error *err);
