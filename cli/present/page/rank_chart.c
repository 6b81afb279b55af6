#include "cli/present/page/rank_chart.h"

#include <inttypes.h>

/* With more ranks, the latest have rows of their own, and one row has the worst of the others. */
enum { MAX_ROWS = 24, MAX_COLUMNS = 40 };

struct step {
    double number;
    uint32_t string;
};

typedef VEC(struct step) step_list;

static int in_order(const void *left, const void *right) {
    const struct step *a = left, *b = right;
    return a->number != b->number ? ORDER(a->number, b->number) : ORDER(a->string, b->string);
}

static uint32_t step_of(const struct lateness *lateness, const struct arrival *arrival) {
    const struct matching *matching = lateness->matching;
    return meeting_members(matching, &matching->meetings.at[arrival->member->meeting])
        ->collective->step;
}

/* Gives the table its columns, and returns the column of each step by its string. */
static id_list add_columns(struct document *document, struct table *table,
                           const struct lateness *lateness, const struct tally *tally) {
    id_list column_of = {0};
    step_list steps = {0};
    vec_each (arrival, &lateness->arrivals) {
        uint32_t step = step_of(lateness, arrival);
        if ((*vec_slot(&column_of, step))++ == 0)
            vec_push(&steps, (struct step){
                                 step != 0 ? strtod(tally_text(tally, step).at, NULL) : -1, step});
    }
    vec_sort(&steps, in_order);
    size_t stride = (steps.len + MAX_COLUMNS - 1) / MAX_COLUMNS;
    for (size_t i = 0; i < steps.len; i++) {
        column_of.at[steps.at[i].string] = (uint32_t)(i / stride);
        const char *number =
            steps.at[i].string != 0 ? tally_text(tally, steps.at[i].string).at : "-";
        if (i % stride == 0)
            vec_push(&table->columns,
                     (struct heading){
                         number, document_printf(document, "%s%s", number, stride > 1 ? "+" : ""),
                         "", AS_TIME});
    }
    vec_free(&steps);
    return column_of;
}

static int64_t least_late_with_a_row(const struct lateness *lateness) {
    size_t count = lateness->matching->ranks->len;
    if (count <= MAX_ROWS)
        return 0;
    time_list lates = {0};
    for (size_t rank = 0; rank < count; rank++)
        vec_push(&lates, lateness->of_ranks[rank].late);
    series_sort((struct series){lates.at, count});
    int64_t least = lates.at[count - MAX_ROWS] + 1;
    vec_free(&lates);
    return least;
}

void present_rank_chart(struct document *document, const struct lateness *lateness,
                        const struct tally *tally) {
    const rank_list *ranks = lateness->matching->ranks;
    if (lateness->arrivals.len == 0)
        return;
    struct chart chart = {
        CHART_GRID, "Who was late in which step",
        "Each row is a rank, and each column a step. The darker a cell, the later that rank came."};
    struct table *table = &chart.table;
    vec_push(&table->keys, (struct key_heading){"step"});
    id_list column_of = add_columns(document, table, lateness, tally);
    size_t width = table->columns.len, others = 0;
    int64_t *lates = mem_alloc(ranks->len * width, sizeof *lates),
            least = least_late_with_a_row(lateness);
    vec_each (arrival, &lateness->arrivals)
        lates[arrival->member->rank * width + *vec_slot(&column_of, step_of(lateness, arrival))] +=
            arrival->late;
    struct cell cells[MAX_COLUMNS], worst[MAX_COLUMNS] = {0};
    for (size_t rank = 0; rank < ranks->len; rank++) {
        bool has_row = lateness->of_ranks[rank].late >= least;
        for (size_t i = 0; i < width; i++) {
            cells[i] = integer_cell(lates[rank * width + i]);
            if (!has_row && cell_number(cells[i]) >= cell_number(worst[i]))
                worst[i] = cells[i];
        }
        others += !has_row;
        if (has_row)
            document_add_row(document, table,
                             &(struct label){str_of(
                                 document_printf(document, "rank %" PRId64, ranks->at[rank].rank))},
                             cells);
    }
    if (others > 0)
        document_add_row(
            document, table,
            &(struct label){str_of(document_printf(document, "the latest of %zu others", others))},
            worst);
    vec_push(&document->page.charts, chart);
    free(lates);
    vec_free(&column_of);
}
