#include "base/table.h"

const struct word truth_words[2] = {{"false", "", TONE_PLAIN}, {"true", "yes", TONE_BAD}};

const char *cell_text(struct cell cell) {
    if (cell.type == CELL_WORD)
        return cell.word->name;
    return cell.type == CELL_TEXT ? cell.text : NULL;
}

int cell_compare(struct cell a, struct cell b) {
    assert(a.type != CELL_NULL && b.type != CELL_NULL);
    const char *a_text = cell_text(a), *b_text = cell_text(b);
    if (a_text && b_text)
        return strcmp(a_text, b_text);
    if (a.type == CELL_INTEGER && b.type == CELL_INTEGER)
        return ORDER(a.integer, b.integer);
    return ORDER(cell_number(a), cell_number(b));
}

enum tone row_tone(const struct table *table, const struct cell *cells) {
    for (size_t i = 0; i < table->columns.len; i++)
        if (cells[i].type == CELL_WORD)
            return cells[i].word->tone;
    return TONE_PLAIN;
}

void table_hide_empty_columns(struct table *table) {
    for (size_t i = 0; i < table->columns.len; i++) {
        bool is_empty = true;
        vec_each (row, &table->rows)
            is_empty &= row->cells[i].type == CELL_NULL;
        table->columns.at[i].is_hidden |= is_empty;
    }
}

static void rows_free(struct row_list *rows) {
    vec_each (row, rows)
        rows_free(&row->children);
    vec_free(rows);
}

void table_free(struct table *table) {
    vec_free(&table->keys);
    vec_free(&table->columns);
    rows_free(&table->rows);
}
