/* GitHub's dialect, ready for a comment on a pull request. */
#include <ctype.h>
#include <inttypes.h>

#include "base/utf8.h"
#include "formats/labels.h"
#include "formats/numbers.h"
#include "trace/scope.h"

static bool is_inside_word(struct str text, size_t at) {
    if (at == 0 || at + 1 == text.len)
        return false;
    return isalnum((unsigned char)text.at[at - 1]) && isalnum((unsigned char)text.at[at + 1]);
}

static bool is_markup(struct str text, size_t at) {
    char c = text.at[at];
    if (c == '_')
        return !is_inside_word(text, at);
    return strchr("\\`*[]|~$", c) || (at == 0 && strchr("#+-=", c));
}

/* GitHub would notify a person, or link an issue. */
static bool starts_mention(struct str text, size_t at) {
    if (text.at[at] == '#')
        return at + 1 < text.len && is_digit(text.at[at + 1]);
    return text.at[at] == '@';
}

/* Adds `raw` so that it renders as itself. */
static void put(struct buf *out, struct str raw) {
    struct buf printable = {0};
    utf8_add_printable(&printable, raw);
    struct str text = buf_str(&printable);
    for (size_t i = 0; i < text.len; i++) {
        char c = text.at[i];
        if (c == '<')
            buf_puts(out, "&lt;");
        else if (c == '>')
            buf_puts(out, "&gt;");
        else if (c == '&')
            buf_puts(out, "&amp;");
        else if (starts_mention(text, i))
            buf_printf(out, "%c<!-- -->", c);
        else if (is_markup(text, i))
            buf_printf(out, "\\%c", c);
        else
            buf_putc(out, c);
    }
    vec_free(&printable);
}

/* Where the result has a limit, these shrink until it fits. */
struct writer {
    struct buf *out;
    const struct style *style;
    size_t most_rows;  /* in each list */
    size_t most_width; /* of each name or sentence */
};

static void put_between(const struct writer *w, const char *before, struct str raw,
                        const char *after) {
    struct buf fitted = {0};
    utf8_add_fitted(&fitted, raw, w->most_width);
    buf_puts(w->out, before);
    put(w->out, buf_str(&fitted));
    buf_puts(w->out, after);
    vec_free(&fitted);
}

static void put_paragraph(const struct writer *w, const char *text) {
    put_between(w, "", str_of(text), "\n\n");
}

static void put_item(const struct writer *w, const char *text) {
    put_between(w, "- ", str_of(text), "\n");
}

static void put_cell(const struct writer *w, struct cell cell, enum quantity quantity,
                     enum scale unit) {
    if (cell.type == CELL_TEXT) {
        put_between(w, "| ", str_of(cell.text), " ");
        return;
    }
    bool stands_out =
        cell.type == CELL_WORD && cell.word->tone != TONE_MUTED && cell.word->tone != TONE_PLAIN;
    buf_puts(w->out, stands_out ? "| **" : "| ");
    add_cell(w->out, cell, quantity, unit);
    buf_puts(w->out, stands_out ? "** " : " ");
}

/* `labels` is NULL for the table's sum. */
static void put_row(const struct writer *w, const struct table *table, const struct label *labels,
                    const struct cell *cells) {
    struct buf name = {0};
    for (size_t i = 0; i < table->keys.len; i++) {
        if (table->keys.at[i].is_hidden)
            continue;
        name.len = 0;
        if (labels)
            add_label(&name, &labels[i]);
        put_between(w, labels || i > 0 ? "| " : "| **" SUM_LABEL "**", buf_str(&name), " ");
    }
    for (size_t i = 0; i < table->columns.len; i++)
        if (!table->columns.at[i].is_hidden)
            put_cell(w, cells[i], table->columns.at[i].quantity, table_unit(table, w->style));
    buf_puts(w->out, "|\n");
    vec_free(&name);
}

static void put_titles(const struct writer *w, const struct table *table) {
    struct buf *out = w->out;
    struct buf rule = {0};
    vec_each (key, &table->keys) {
        if (key->is_hidden)
            continue;
        put_between(w, "| ", str_of(key->name), " ");
        buf_puts(&rule, "|---");
    }
    vec_each (column, &table->columns) {
        if (column->is_hidden)
            continue;
        buf_puts(out, "| ");
        add_column_title(out, column, table_unit(table, w->style));
        buf_putc(out, ' ');
        buf_puts(&rule, column->follows_keys ? "|---" : "|--:");
    }
    buf_printf(out, "|\n%s|\n", buf_cstr(&rule));
    vec_free(&rule);
}

static void put_more_rows(const struct writer *w, const struct row_list *rows) {
    if (rows->hidden == 0)
        return;
    struct buf text = {0};
    add_hidden_rows(&text, rows);
    put_paragraph(w, buf_cstr(&text));
    vec_free(&text);
}

/* A row is quiet if its verdict is that nothing happened. */
static bool is_quiet(const struct table *table, const struct row *row) {
    return row_tone(table, row->cells) == TONE_MUTED;
}

static void put_rows(const struct writer *w, const struct table *table, bool quiet_ones) {
    size_t count = 0;
    vec_each (row, &table->rows)
        if (is_quiet(table, row) == quiet_ones && count++ < w->most_rows)
            put_row(w, table, row->labels, row->cells);
    buf_putc(w->out, '\n');
    put_more_rows(w, &(struct row_list){.hidden = count - MIN(count, w->most_rows)});
}

static void put_quiet_rows(const struct writer *w, const struct table *table) {
    size_t count = 0;
    vec_each (row, &table->rows)
        count += is_quiet(table, row);
    if (count == 0)
        return;
    buf_puts(w->out, "<details><summary>");
    add_counted(w->out, count, "row");
    buf_puts(w->out, " within noise</summary>\n\n");
    put_titles(w, table);
    put_rows(w, table, true);
    buf_puts(w->out, "</details>\n\n");
}

static void put_section(const struct writer *w, const struct section *section) {
    const struct table *table = section->table;
    put_paragraph(w, section->caption);
    if (section->remark)
        put_paragraph(w, section->remark);
    if (table->is_list && table->rows.len == 0)
        return;
    put_titles(w, table);
    if (table->sum)
        put_row(w, table, NULL, table->sum);
    put_rows(w, table, false);
    put_quiet_rows(w, table);
    put_more_rows(w, &table->rows);
}

static void put_outcome(const struct writer *w, const struct outcome *outcome) {
    if (!outcome->sentence)
        return;
    put_between(w, "**", str_of(outcome->sentence), "**\n");
    for (size_t i = 0; i < MIN(outcome->reasons.len, w->most_rows); i++)
        put_item(w, outcome->reasons.at[i]);
    if (outcome->reasons.len > w->most_rows)
        buf_printf(w->out, "- ... and %zu more\n", outcome->reasons.len - w->most_rows);
    buf_putc(w->out, '\n');
}

/* Those who read a comment do not see standard error. */
static void put_warnings(const struct writer *w, const struct warnings *warnings) {
    struct buf text = {0};
    size_t start = w->out->len;
    for (enum warning_kind kind = 0; kind < WARN_COUNT; kind++) {
        const struct warning *warning = &warnings->of[kind];
        if (warning->count == 0)
            continue;
        buf_puts(w->out, w->out->len == start ? "Warnings:\n" : "");
        text.len = 0;
        buf_printf(&text, "%s (%" PRId64 "): %s", warning_infos[kind].name, warning->count,
                   warning->example_count > 0 ? warning->examples[0] : "");
        put_item(w, buf_cstr(&text));
    }
    vec_free(&text);
}

static void put_document(const struct writer *w, const struct document *document) {
    put_outcome(w, &document->outcome);
    if (document->lead)
        put_paragraph(w, document->lead);
    vec_each (heading, &document->headings)
        put_paragraph(w, *heading);
    vec_each (item, &document->items) {
        put_between(w, "1. **", str_of(item->figure), "** ");
        put_between(w, "", str_of(item->sentence), " ");
        put_between(w, "", str_of(item->advice), "<br>");
        put_between(w, "<code>", str_of(item->command),
                    item < &vec_last(&document->items) ? "</code>\n" : "</code>\n\n");
    }
    for (size_t i = 0; i < MIN(document->sections.len, MAX(w->most_rows, SCOPE_COUNT)); i++)
        put_section(w, &document->sections.at[i]);
    if (document->sections.len > MAX(w->most_rows, SCOPE_COUNT))
        put_paragraph(w, "... and more tables");
    vec_each (note, &document->notes)
        put_paragraph(w, *note);
    put_warnings(w, document->warnings);
    if (str_ends(buf_str(w->out), "\n\n"))
        w->out->len--;
}

void write_markdown(struct buf *out, const struct document *document, const struct style *style) {
    enum { SHORTEST_ROW = 20, SHORTENED_WIDTH = 300 };
    size_t start = out->len, limit = document->size_limit > 0 ? document->size_limit : SIZE_MAX;
    struct writer w = {out, style, limit / SHORTEST_ROW, SIZE_MAX};
    put_document(&w, document);
    for (w.most_width = SHORTENED_WIDTH; out->len - start > limit && w.most_rows > 0;
         w.most_rows = w.most_rows * 3 / 4) {
        out->len = start;
        put_document(&w, document);
    }
}
