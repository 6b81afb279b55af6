#include "stats/report/listing.h"

struct cell listed_value(const struct figures *figures, unsigned which) {
    return figures->values[which];
}

double listed_most(const listed_list *rows, size_t which) {
    double most = 0;
    vec_each (row, rows)
        most = MAX(most, cell_number(row->values[which]));
    return most;
}

static struct row make_row(MAYBE_UNUSED void *context, struct draft *draft) {
    return draft_row(draft);
}

/* Short values read best in columns of their own. One key at least is left to name the row. */
static void set_short_keys_apart(struct table *table, const struct query *query) {
    const bit_set short_keys = RUN_KEYS | BIT(KEY_RANK) | BIT(KEY_DEVICE) | BIT(KEY_THREAD) |
                               BIT(KEY_PROCESS) | BIT(KEY_PHASE) | BIT(KEY_KIND) | BIT(KEY_FILE);
    bool has_name = false;
    for (size_t i = 0; i < table->keys.len; i++) {
        table->keys.at[i].stands_apart = set_has(short_keys, query->by.at[i]);
        has_name |= !table->keys.at[i].stands_apart;
    }
    if (!has_name)
        vec_last(&table->keys).stands_apart = false;
}

void listing_fill(struct table *table, struct row_source source, const listed_list *rows) {
    column_list columns = view_choose_columns(source.view, 0);
    source.columns = &columns;
    draft_list drafts = {0};
    vec_each (row, rows) {
        struct figures figures = {.values = row->values};
        vec_push(&drafts, draft_of(&source, row->keys, source.query->by.len, figures));
        vec_last(&drafts).tie = (uint32_t)drafts.len;
    }
    table->rows = drafts_show(&drafts, 0, make_row, NULL);
    view_set_headings(source.view, source.query, &columns, table);
    table->nesting = ROWS_FLAT;
    set_short_keys_apart(table, source.query);
    vec_free(&columns);
}

void listing_hide_empty_keys(struct table *table) {
    bool has_name = false;
    for (size_t i = 0; i < table->keys.len; i++) {
        struct key_heading *key = &table->keys.at[i];
        key->is_hidden = key->stands_apart || has_name;
        has_name |= !key->stands_apart;
        vec_each (row, &table->rows)
            key->is_hidden &= !row->labels[i].value.at;
    }
}
