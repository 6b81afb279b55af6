#include "parser/tables/csv.h"

/* Fewer cells without a number are a sentence, rather than the header of another table. */
enum { LEAST_FOREIGN_CELLS = 4 };

static struct str without_spaces(struct str text) {
    while (str_strip_prefix(&text, " "))
        continue;
    return text;
}

/* Stan quotes nothing, so only a cell that is quoted from end to end counts as quoted. */
static size_t cell_length(struct str rest, char separator) {
    struct str inner = without_spaces(rest);
    for (bool quoted = str_strip_prefix(&inner, "\""); quoted;) {
        str_split(&inner, '"');
        if (!inner.at)
            break;
        quoted = str_strip_prefix(&inner, "\"");
        struct str after = without_spaces(inner);
        if (!quoted && (after.len == 0 || after.at[0] == separator))
            return rest.len - after.len;
    }
    return str_split(&rest, separator).len;
}

static bool is_empty(struct str cell) {
    return str_trim(cell).len == 0 || str_is(cell, "\"\"");
}

/* Empty cells after the first `width` are a spreadsheet's, and are left out. */
static void split_cells(struct sheet *sheet, struct str text, char separator, size_t width) {
    sheet->unquoted.len = sheet->cells.len = 0;
    vec_reserve(&sheet->unquoted, text.len + 1); /* so that what it holds does not move */
    for (bool more = true; more;) {
        size_t len = cell_length(text, separator);
        vec_push(&sheet->cells, (struct str){text.at, len});
        more = len < text.len;
        text = str_drop(text, len + more);
    }
    while (sheet->cells.len > width && is_empty(vec_last(&sheet->cells)))
        sheet->cells.len--;
}

static struct str unquote(struct sheet *sheet, struct str cell) {
    struct str inner = cell = str_trim(cell);
    if (!str_strip_prefix(&inner, "\"") || !str_strip_suffix(&inner, "\""))
        return cell;
    if (!str_find(inner, "\"\""))
        return str_trim(inner);
    size_t start = sheet->unquoted.len;
    for (size_t i = 0; i < inner.len; i += inner.at[i] == '"' ? 2 : 1)
        buf_putc(&sheet->unquoted, inner.at[i]);
    return str_trim(str_drop(buf_str(&sheet->unquoted), start));
}

void csv_cut_header(struct sheet *sheet, struct str text, struct header *header) {
    split_cells(sheet, text, header->separator, 0);
    vec_each (cell, &sheet->cells)
        header_add(header, sheet->layout, unquote(sheet, *cell));
}

/* A name that had unquoted commas is several cells, also once a spreadsheet has saved them. */
static struct str join_name(struct sheet *sheet, const struct str *cells, size_t count) {
    struct buf *out = &sheet->unquoted;
    size_t start = out->len;
    for (size_t i = 0; i < count; i++) {
        struct str piece = cells[i];
        if (str_strip_prefix(&piece, "\"") && !str_strip_suffix(&piece, "\""))
            piece = cells[i];
        if (i > 0)
            buf_putc(out, sheet->header.separator == '|' ? '|' : ',');
        buf_add(out, piece);
    }
    return str_trim(str_drop(buf_str(out), start));
}

static bool has_number(const struct sheet *sheet) {
    vec_each (cell, &sheet->cells) {
        struct str text = str_trim(*cell);
        if (str_strip_prefix(&text, "\""))
            str_strip_suffix(&text, "\"");
        if (looks_numeric(text))
            return true;
    }
    return false;
}

static size_t filled_cells(const struct sheet *sheet) {
    size_t count = 0;
    vec_each (cell, &sheet->cells)
        count += !is_empty(*cell);
    return count;
}

/* It was cut, or it goes on in the next line. */
static bool has_half_quoted_cell(const struct sheet *sheet) {
    size_t opening = 0, closing = 0;
    vec_each (cell, &sheet->cells) {
        struct str text = str_trim(*cell);
        opening += str_strip_prefix(&text, "\"");
        closing += str_ends(text, "\"");
    }
    return opening > closing;
}

bool csv_has_open_cell(struct sheet *sheet, struct str text) {
    split_cells(sheet, text, sheet->header.separator, sheet->header.order.len);
    return has_half_quoted_cell(sheet);
}

enum row_fit csv_cut_row(struct sheet *sheet, struct str text) {
    const struct header *header = &sheet->header;
    split_cells(sheet, text, header->separator, header->order.len);
    size_t filled = filled_cells(sheet);
    bool is_cut = has_half_quoted_cell(sheet);
    if (!is_cut && (filled < 2 || !has_number(sheet)))
        return filled < LEAST_FOREIGN_CELLS ? ROW_NONE : ROW_FOREIGN;
    if (is_cut || sheet->cells.len < header->order.len)
        return ROW_DAMAGED;

    size_t extra = sheet->cells.len - header->order.len;
    const struct str *cell = sheet->cells.at;
    vec_each (column, &header->order) {
        size_t count = *column == COLUMN_NAME ? 1 + extra : 1;
        if (*column != UNLISTED)
            sheet->text[*column] =
                count > 1 ? join_name(sheet, cell, count) : unquote(sheet, *cell);
        cell += count;
    }
    if (sheet->text[COLUMN_NAME].len == 0)
        return ROW_DAMAGED;
    return extra > 0 ? ROW_MAY_FIT : ROW_FITS;
}
