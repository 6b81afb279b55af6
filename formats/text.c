/* A document for a terminal. */
#include "base/utf8.h"
#include "formats/labels.h"
#include "formats/numbers.h"
#include "formats/short_names.h"
#include "formats/terminal.h"
#include "formats/text_grid.h"

enum { GAP = 2, INDENT = 2 };

/* On a terminal, a sentence breaks at blanks, rather than wherever the edge falls. `lead` stands
 * before its first line, and as many blanks before the others. */
static void add_led_sentence(struct buf *out, struct str lead, const char *sentence, enum tone tone,
                             const struct style *style) {
    struct str rest = str_of(sentence);
    size_t room = style->width > 2 * lead.len ? style->width - lead.len : 0;
    buf_add(out, lead);
    while (room > 0 && utf8_width(rest) > room) {
        struct str line = {rest.at, room + 1};
        str_split_last(&line, ' ');
        if (line.len == 0)
            break;
        paint_line(out, line, tone, style);
        buf_repeat(out, ' ', lead.len);
        rest = str_drop(rest, line.len + 1);
    }
    paint_line(out, rest, tone, style);
}

static void add_sentence(struct buf *out, const char *sentence, enum tone tone,
                         const struct style *style) {
    add_led_sentence(out, str_of(""), sentence, tone, style);
}

static void add_items(struct buf *out, const struct document *document, const struct style *style) {
    int width = 0, digits = document->items.len < 10 ? 1 : 2;
    vec_each (item, &document->items)
        width = MAX(width, (int)strlen(item->figure));
    struct buf lead = {0};
    vec_each (item, &document->items) {
        lead.len = 0;
        buf_printf(&lead, "%*td. %*s  ", digits, item - document->items.at + 1, width,
                   item->figure);
        buf_putc(out, '\n');
        add_led_sentence(out, buf_str(&lead), item->sentence, TONE_STRONG, style);
        memset(lead.at, ' ', lead.len);
        add_led_sentence(out, buf_str(&lead), item->advice, TONE_PLAIN, style);
        buf_add(out, buf_str(&lead));
        paint_line(out, str_of(item->command), TONE_MUTED,
                   style); /* unbroken, so that it can be pasted */
    }
    vec_free(&lead);
}

/* Lists: short tables that need no titles. */

static void add_listed_cells(struct buf *line, const struct table *table, const struct row *row,
                             bool after_keys, enum scale unit) {
    struct buf text = {0};
    for (size_t i = 0; i < table->columns.len; i++) {
        const struct heading *column = &table->columns.at[i];
        if (column->is_hidden || column->follows_keys != after_keys)
            continue;
        text.len = 0;
        add_cell_with_unit(&text, row->cells[i], column->quantity, unit);
        buf_repeat(line, ' ', GAP + MAX(column->width, text.len) - text.len);
        buf_add(line, buf_str(&text));
    }
    vec_free(&text);
}

static void add_listed_labels(struct buf *line, const struct table *table, const struct row *row) {
    for (size_t i = 0; i < table->keys.len; i++) {
        const struct key_heading *key = &table->keys.at[i];
        if (key->is_hidden)
            continue;
        bool repeats =
            row > table->rows.at && str_equal(row->labels[i].value, row[-1].labels[i].value);
        buf_repeat(line, ' ', GAP);
        size_t end = line->len + key->width;
        if (!(key->is_said_once && repeats))
            add_label(line, &row->labels[i]);
        buf_repeat(line, ' ', MAX(end, line->len) - line->len);
    }
}

static void add_list(struct buf *out, const struct table *table, const struct style *style) {
    enum scale unit = table_unit(table, style);
    struct buf line = {0};
    vec_each (row, &table->rows) {
        line.len = 0;
        add_listed_cells(&line, table, row, false, unit);
        add_listed_labels(&line, table, row);
        add_listed_cells(&line, table, row, true, unit);
        paint_line(out, buf_str(&line), row_tone(table, row->cells), style);
    }
    vec_free(&line);
}

static void add_section(struct buf *out, const struct section *section, const struct style *style) {
    add_sentence(out, section->caption, section->tone, style);
    if (section->remark)
        add_sentence(out, section->remark, TONE_PLAIN, style);
    if (section->table->is_list) {
        add_list(out, section->table, style);
    } else {
        buf_putc(out, '\n');
        add_grid(out, section->table, style);
    }
}

void write_outcome(struct buf *out, const struct document *document, const struct style *style) {
    const struct outcome *outcome = &document->outcome;
    if (!outcome->sentence)
        return;
    paint_line(out, str_of(outcome->sentence), outcome->tone, style);
    name_list reasons = {0};
    vec_each (reason, &outcome->reasons)
        names_add(&reasons, str_of(*reason));
    if (style->width > INDENT)
        names_shorten(&reasons, style->width - INDENT);
    struct buf line = {0};
    vec_each (reason, &reasons) {
        line.len = 0;
        buf_repeat(&line, ' ', INDENT);
        buf_add(&line, buf_str(reason));
        paint_line(out, buf_str(&line), TONE_PLAIN, style);
    }
    vec_free(&line);
    names_free(&reasons);
}

void write_text(struct buf *out, const struct document *document, const struct style *style) {
    vec_each (heading, &document->headings)
        add_sentence(out, *heading, TONE_STRONG, style);
    add_items(out, document, style);
    vec_each (section, &document->sections) {
        if (section > document->sections.at && !section->runs_on)
            buf_putc(out, '\n');
        add_section(out, section, style);
    }
    if (document->notes.len > 0 || document->outcome.sentence)
        buf_putc(out, '\n');
    vec_each (note, &document->notes)
        add_sentence(out, *note, TONE_MUTED, style);
    write_outcome(out, document, style);
}
