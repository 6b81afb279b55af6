/* What only a page shows of a document: the words that it opens with, and its charts. Texts and
 * cells are the document's. */
#pragma once

#include "base/table.h"

/* One of the things that a statement lists. */
struct mention {
    const char *text;
    const char *figure; /* stands before it; may be NULL */
    enum tone tone;
};

struct statement {
    const char *text;
    VEC(struct mention) mentions;
    bool is_wide; /* it is too long to stand beside another */
};

typedef VEC(struct statement) statement_list;

/* A chart is a table that is drawn, and its kind says what the first columns must be. A reader sees
 * all columns of the row that they point at. */
enum chart_kind {
    CHART_FLAME,   /* rows nest under one root; the width, and in a comparison the change */
    CHART_BARS,    /* the height, the text under a bar, and the text under a group of bars */
    CHART_STACKED, /* the length, and then its parts */
    CHART_GRID,    /* every column is drawn, as a cell that is darker the more it holds */
    CHART_KIND_COUNT,
};

/* A line across upright bars. */
struct chart_line {
    double height;
    const char *text;
    size_t from, to; /* the bars that it is about; none for a line of the axis */
};

struct chart {
    enum chart_kind kind;
    const char *title, *caption;
    struct table table;
    VEC(struct chart_line) lines;
    size_t first_colour; /* of its parts, so that those of another chart look different */
};

typedef VEC(struct chart) chart_list;

/* Starts zeroed. */
struct page_data {
    const char *name;         /* in a browser's list of pages */
    const char *question;     /* that the page answers */
    const char *command_line; /* that makes it */
    statement_list cautions;  /* what to know before trusting any figure */
    statement_list highlights;
    chart_list charts;      /* those that are about no one section */
    bool leads_with_charts; /* those come before the sections */
    bool has_tabs;          /* it shows one section at a time */
};

/* The result is valid until the list next grows. */
struct statement *statement_add(statement_list *list, const char *text);

void charts_free(chart_list *charts);
void page_data_free(struct page_data *page);
