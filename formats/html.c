/* One page that works offline. The words that it opens with are plain HTML, so that they also show
 * where no script runs, as in the preview of an attachment. The scripts of page/ draw the rest. */
#include "base/utf8.h"
#include "formats/page_json.h"

/* Made from page/ at build time. */
extern const char embedded_html[], embedded_css[], embedded_js[];

/* Of a longer list, the rest is folded. */
enum { MENTIONS_IN_VIEW = 3 };

static void add_escaped(struct buf *out, const char *text) {
    struct buf printable = {0};
    utf8_add_printable(&printable, str_of(text));
    vec_each (c, &printable) {
        if (strchr("<>&\"", *c))
            buf_printf(out, "&#%d;", *c);
        else
            buf_putc(out, *c);
    }
    vec_free(&printable);
}

static void add_element(struct buf *out, const char *tag, const char *text) {
    buf_printf(out, "<%s>", tag);
    add_escaped(out, text);
    buf_printf(out, "</%s>", tag);
}

static void add_paragraphs(struct buf *out, const text_list *texts) {
    vec_each (text, texts)
        add_element(out, "p", *text);
}

static void add_mentions(struct buf *out, const struct statement *statement, size_t from,
                         size_t to) {
    buf_puts(out, "<ul>");
    for (size_t i = from; i < to; i++) {
        const struct mention *mention = &statement->mentions.at[i];
        buf_printf(out, "<li class=\"%s\">", tone_class(mention->tone));
        if (mention->figure) {
            add_element(out, "b", mention->figure);
            buf_putc(out, ' ');
        }
        add_element(out, "span", mention->text);
        buf_puts(out, "</li>");
    }
    buf_puts(out, "</ul>");
}

static void add_statement(struct buf *out, const struct statement *statement) {
    size_t count = statement->mentions.len, in_view = MIN(count, MENTIONS_IN_VIEW);
    bool is_half = count > 0 && !statement->is_wide;
    buf_printf(out, "<div class=\"statement%s\">", is_half ? " half" : "");
    add_element(out, "p", statement->text);
    if (count > 0)
        add_mentions(out, statement, 0, in_view);
    if (count > in_view) {
        buf_printf(out, "<details><summary>%zu more</summary>", count - in_view);
        add_mentions(out, statement, in_view, count);
        buf_puts(out, "</details>");
    }
    buf_puts(out, "</div>\n");
}

static void add_statements(struct buf *out, const statement_list *statements) {
    vec_each (statement, statements)
        add_statement(out, statement);
}

static void add_outcome(struct buf *out, const struct outcome *outcome) {
    if (!outcome->sentence)
        return;
    struct statement statement = {outcome->sentence};
    vec_each (reason, &outcome->reasons)
        vec_push(&statement.mentions, (struct mention){*reason});
    buf_printf(out, "<div class=\"%s\">", tone_class(outcome->tone));
    add_statement(out, &statement);
    buf_puts(out, "</div>");
    vec_free(&statement.mentions);
}

static void add_items(struct buf *out, const struct document *document) {
    if (document->items.len == 0)
        return;
    buf_puts(out, "<ol class=\"items\">");
    vec_each (item, &document->items) {
        buf_puts(out, "<li>");
        add_element(out, "b", item->figure);
        buf_putc(out, ' ');
        add_escaped(out, item->sentence);
        add_element(out, "p", item->advice);
        add_element(out, "code", item->command);
        buf_puts(out, "</li>");
    }
    buf_puts(out, "</ol>\n");
}

/* Adds the template up to `slot`, and moves past that. */
static void fill_up_to(struct buf *out, const char **template, const char *slot) {
    const char *at = strstr(*template, slot);
    buf_add(out, str_range(*template, at));
    *template = at + strlen(slot);
}

void write_html(struct buf *out, const struct document *document, const struct style *style) {
    const struct page_data *page = &document->page;
    const char *template = embedded_html;
    fill_up_to(out, &template, "{{name}}");
    add_escaped(out, page->name);
    fill_up_to(out, &template, "{{styles}}");
    buf_puts(out, embedded_css);
    fill_up_to(out, &template, "{{question}}");
    add_escaped(out, page->question);
    fill_up_to(out, &template, "{{headings}}");
    add_paragraphs(out, &document->headings);
    fill_up_to(out, &template, "{{command line}}");
    add_escaped(out, page->command_line);
    fill_up_to(out, &template, "{{outcome}}");
    add_outcome(out, &document->outcome);
    fill_up_to(out, &template, "{{cautions}}");
    add_statements(out, &page->cautions);
    fill_up_to(out, &template, "{{findings}}");
    if (document->lead)
        add_statement(out, &(struct statement){document->lead});
    add_items(out, document);
    add_statements(out, &page->highlights);
    fill_up_to(out, &template, "{{notes}}");
    add_paragraphs(out, &document->notes);
    fill_up_to(out, &template, "{{figures}}");
    add_page_json(out, document, style);
    fill_up_to(out, &template, "{{scripts}}");
    buf_puts(out, embedded_js);
    buf_puts(out, template);
}
