#include "stats/report/view.h"

#include "stats/analyses/busy.h"
#include "stats/analyses/measures.h"
#include "stats/analyses/origin_keys.h"

static void select_rows(const struct view *view, struct query *query, size_t key_count,
                        bit_set sampled) {
    size_t selection = query->selections.len;
    query_select(query, key_count)->sampled = sampled;
    query_add(query, selection, &memory_analysis, NULL);
    if (view->sort)
        query_add(query, selection, view->sort->analysis, NULL);
    vec_each (column, &view->columns)
        query_add(query, selection, (*column)->analysis, NULL);
}

void view_prepare_query(const struct view *view, struct query *query, bit_set sampled) {
    assert(query->selections.len == MAIN_SELECTION);
    select_rows(view, query, query->by.len, sampled);
    for (size_t level = 1; view->nesting == ROWS_BY_KEY && level < query->by.len; level++)
        select_rows(view, query, level, sampled);
    query_add(query, MAIN_SELECTION, &busy_analysis, NULL);
    query->only_in_runs = sampled != 0;
    if (sampled != 0 && keys_in(&query->by) & ORIGIN_KEYS)
        query_add(query, MAIN_SELECTION, &origin_keys_analysis, NULL);
}

static bool is_among(const column_list *columns, const struct column *column) {
    vec_each (present, columns)
        if (*present == column)
            return true;
    return false;
}

bool view_names_column(const struct view *view, const struct column *column) {
    return column == view->sort || is_among(&view->columns, column);
}

static void add_column(column_list *columns, const struct column *column) {
    if (!is_among(columns, column))
        vec_push(columns, column);
}

static bool is_default(const struct view *view, const struct column *column, bit_set known) {
    switch (column->showing) {
    case SHOW_ALWAYS: return true;
    case SHOW_IF_KNOWN: return set_has(known, column->which);
    case SHOW_UNLESS_FIXED: return !view->has_fixed_columns;
    case SHOW_TO_PEOPLE: return view->for_people;
    case SHOW_TO_SCRIPTS: return !view->for_people;
    case SHOW_IN_JSON: return !view->for_people && !view->has_fixed_columns;
    case SHOW_ON_REQUEST: break;
    }
    return false;
}

static int in_reading_order(const void *left, const void *right) {
    const struct column *a = *(const struct column *const *)left;
    const struct column *b = *(const struct column *const *)right;
    return a->text_position != b->text_position ? ORDER(a->text_position, b->text_position)
                                                : ORDER(a, b);
}

column_list view_choose_columns(const struct view *view, bit_set known) {
    column_list columns = {0};
    for (const struct column *column = view->column_set->all; column->get; column++)
        if (view->has_default_columns && is_default(view, column, known))
            add_column(&columns, column);
    if (view->for_people)
        vec_sort(&columns, in_reading_order);
    vec_each (column, &view->columns)
        add_column(&columns, *column);
    if (view->has_default_columns && view->sort)
        add_column(&columns, view->sort);
    bool can_be_read_back = !view->for_people && !view->has_fixed_columns;
    for (size_t i = 0; can_be_read_back && i < columns.len; i++)
        for (size_t part = 0; columns.at[i]->parts && part < 2; part++)
            add_column(&columns, &columns.at[i]->parts[part]);
    return columns;
}

static bool is_null_throughout(const struct row_list *rows, size_t index) {
    vec_each (row, rows)
        if (row->cells[index].type != CELL_NULL || !is_null_throughout(&row->children, index))
            return false;
    return true;
}

static bool are_equal_throughout(const struct row_list *rows, size_t a, size_t b) {
    vec_each (row, rows) {
        if (cell_number(row->cells[a]) != cell_number(row->cells[b]))
            return false;
        if (!are_equal_throughout(&row->children, a, b))
            return false;
    }
    return true;
}

static bool says_nothing(const column_list *columns, size_t index, const struct row_list *rows) {
    const char *twin = columns->at[index]->twin;
    for (size_t other = 0; twin && other < columns->len; other++)
        if (strcmp(columns->at[other]->heading.name, twin) == 0)
            return are_equal_throughout(rows, index, other);
    return is_null_throughout(rows, index);
}

void view_set_headings(const struct view *view, const struct query *query,
                       const column_list *columns, struct table *table) {
    vec_each (key, &query->by)
        vec_push(&table->keys, (struct key_heading){request_key_name(&query->request, *key),
                                                    key_info(*key)->numeric});
    for (size_t i = 0; i < columns->len; i++) {
        struct heading heading = columns->at[i]->heading;
        bool is_named = view_names_column(view, columns->at[i]);
        if (view->are_columns_preset ? columns->at[i] == view->sort : is_named)
            heading.gives_way = 0;
        if (!is_named)
            heading.is_hidden = says_nothing(columns, i, &table->rows);
        /* Some columns are only the host's, and some only the device's. */
        if (columns->at[i]->needs != NEEDS_NOTHING && table->rows.len > 0)
            heading.is_hidden = is_null_throughout(&table->rows, i);
        vec_push(&table->columns, heading);
    }
    table->sorted_by = view->sort ? view->sort->heading.name : NULL;
    table->nesting = view->nesting;
    table->is_reversed = view_is_reversed(view);
}
