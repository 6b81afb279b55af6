/* A tally as tables, one for each scope that is shown and has selected spans. */
#pragma once

#include "stats/report/rows.h"

struct scope_report {
    enum scope scope;
    struct table table;
    struct sums sums; /* of all its groups, without their durations */
    double weight;    /* of all its top rows, hidden ones included */
};

struct report {
    const struct query *query;
    const struct view *view;
    const struct tally *tally;
    bit_set shown_scopes;
    column_list columns;
    struct table blank; /* the headings that every table has, for when there is none */
    VEC(struct scope_report) scopes;
    struct arena arena;
};

/* The scopes that a report of `tally` shows. */
bit_set report_scopes(const struct query *query, const struct tally *tally);

/* For a command that makes its own tables: what was asked and read, which is all that the notes,
 * warnings and charts around them need. It owns nothing. */
static inline struct report report_without_tables(const struct query *query,
                                                  const struct tally *tally, bit_set shown_scopes) {
    return (struct report){.query = query, .tally = tally, .shown_scopes = shown_scopes};
}

/* The first step, which makes the sums of each scope. Call report_free() whatever it returns. */
bool report_add_up(struct report *report, const struct tally *tally, const struct query *query,
                   struct error *err);
/* The second. The report borrows the tally, the query and the view. */
void report_make_tables(struct report *report, const struct view *view,
                        const struct figure_maker *figure_maker);
void report_free(struct report *report);
