/* GitHub's dialect, ready for a comment on a pull request. */
#include <ctype.h>
#include <inttypes.h>

#include "base/utf8.h"
#include "formats/captions.h"
#include "formats/numbers.h"

/* Adds `*text` so that it renders as itself, and empties it. */
static void put(struct buf *out, struct buf *text) {
    struct buf plain = {0};
    utf8_add_printable(&plain, buf_str(text));
    for (size_t i = 0; i < plain.len; i++) {
        char c = plain.at[i];
        bool in_word = i > 0 && i + 1 < plain.len && isalnum((unsigned char)plain.at[i - 1]) &&
                       isalnum((unsigned char)plain.at[i + 1]);
        if (c == '<' || c == '>' || c == '&')
            buf_puts(out, c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;");
        else if (c == '@' || (c == '#' && i + 1 < plain.len && is_digit(plain.at[i + 1])))
            buf_printf(out, "%c<!-- -->", c); /* or it would mention a person or an issue */
        else if (strchr("\\`*[]|~$", c) || (c == '_' && !in_word) || (i == 0 && strchr("#+-=", c)))
            buf_printf(out, "\\%c", c);
        else
            buf_putc(out, c);
    }
    vec_free(&plain);
    text->len = 0;
}

static void put_paragraph(struct buf *out, struct buf *text) {
    if (text->len == 0)
        return;
    put(out, text);
    buf_puts(out, "\n\n");
}

/* `keys` is NULL for the sum of a diff. */
static void put_row(struct buf *out, const struct report *report, const uint32_t *keys,
                    const struct cell *cells, const bool *idle, enum scale unit) {
    struct buf text = {0};
    for (size_t i = 0; i < report->query->by.len; i++) {
        if (keys)
            report_add_label(&text, report, keys, i, i + 1);
        buf_puts(out, keys || i > 0 ? "| " : "| **(all)**");
        put(out, &text);
        buf_putc(out, ' ');
    }
    for (size_t i = 0; i < report->columns.len; i++) {
        if (idle[i])
            continue;
        bool stands_out = cells[i].type == CELL_TEXT && cells[i].text != change_names[CHANGE_SAME];
        add_cell(&text, cells[i], report->columns.at[i]->quantity, unit);
        buf_printf(out, stands_out ? "| **%s** " : "| %s ", buf_cstr(&text));
        text.len = 0;
    }
    buf_puts(out, "|\n");
    vec_free(&text);
}

static void put_table(struct buf *out, const struct report *report, const struct table *table,
                      enum scale unit) {
    struct buf text = {0}, rule = {0};
    bool *idle = mem_alloc(report->columns.len, sizeof *idle);
    caption_table(&text, report, table);
    put_paragraph(out, &text);
    for (size_t i = 0; i < report->query->by.len; i++) {
        buf_puts(&text, report_key_name(report, i));
        buf_puts(out, "| ");
        put(out, &text);
        buf_putc(out, ' ');
        buf_puts(&rule, "|---");
    }
    for (size_t i = 0; i < report->columns.len; i++) {
        if ((idle[i] = column_is_idle(report, table, i)))
            continue;
        buf_puts(out, "| ");
        caption_column(out, report->columns.at[i], unit);
        buf_putc(out, ' ');
        buf_puts(&rule, "|--:");
    }
    buf_printf(out, "|\n%s|\n", buf_cstr(&rule));
    if (table->cells)
        put_row(out, report, NULL, table->cells, idle, unit);
    vec_each (row, &table->rows)
        put_row(out, report, row->keys, row->cells, idle, unit);
    buf_putc(out, '\n');
    if (table->rows.hidden > 0)
        caption_hidden(&text, report, &table->rows);
    put_paragraph(out, &text);
    free(idle);
    vec_free(&text);
    vec_free(&rule);
}

static void put_item(struct buf *out, struct buf *text) {
    buf_puts(out, "- ");
    put(out, text);
    buf_putc(out, '\n');
}

/* Those who read a comment do not see standard error. */
static void put_warnings(struct buf *out, const struct warnings *warnings) {
    struct buf text = {0};
    size_t start = out->len;
    for (enum warning_kind kind = 0; kind < WARN_COUNT; kind++) {
        const struct warning *w = &warnings->of[kind];
        if (w->count == 0)
            continue;
        buf_puts(out, out->len == start ? "Warnings:\n" : "");
        buf_printf(&text, "%s (%" PRId64 "): %s", warning_names[kind], w->count,
                   w->example_count > 0 ? w->examples[0] : "");
        put_item(out, &text);
    }
    vec_free(&text);
}

void write_markdown(struct buf *out, const struct report *report, const struct style *style) {
    struct buf text = {0};
    for (size_t i = 0; caption_heading(&text, report, i); i++)
        put_paragraph(out, &text);
    if (report->gated) {
        buf_puts(out, "**");
        caption_gate(out, report);
        buf_puts(out, "**\n");
        vec_each (failure, &report->gate_failures) {
            buf_puts(&text, *failure);
            put_item(out, &text);
        }
        buf_putc(out, '\n');
    }
    vec_each (table, &report->tables)
        put_table(out, report, table, table_unit(report, table, style));
    for (size_t i = 0; caption_note(&text, report, style, i); i++)
        put_paragraph(out, &text);
    put_warnings(out, &report->tally->warnings);
    out->len -= str_ends(buf_str(out), "\n\n");
    vec_free(&text);
}
