#include "formats/page_data.h"

struct statement *statement_add(statement_list *list, const char *text) {
    vec_push(list, (struct statement){text});
    return &vec_last(list);
}

static void statements_free(statement_list *list) {
    vec_each (statement, list)
        vec_free(&statement->mentions);
    vec_free(list);
}

void charts_free(chart_list *charts) {
    vec_each (chart, charts) {
        table_free(&chart->table);
        vec_free(&chart->lines);
    }
    vec_free(charts);
}

void page_data_free(struct page_data *page) {
    statements_free(&page->cautions);
    statements_free(&page->highlights);
    charts_free(&page->charts);
}
