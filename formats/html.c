/* One page that works offline: the files of page/, with the report as JSON for them to draw. */
#include "base/utf8.h"
#include "formats/captions.h"
#include "formats/numbers.h"
#include "formats/values.h"

/* Made from page/ at build time. */
extern const char embedded_page_html[], embedded_page_css[], embedded_page_js[];

/* The charts have limits, so that the size of the page follows its rows and not the trace. */
enum { MAX_FLAMES = 2500, MAX_FLAME_NAME = 100, MAX_BARS = 600 };

/* Takes the text, leaving the buffer empty. */
static json_t *take_text(struct buf *text) {
    struct buf printable = {0};
    utf8_add_printable(&printable, buf_str(text));
    json_t *value = text_value(buf_str(&printable));
    vec_free(&printable);
    vec_free(text);
    return value;
}

struct sheet {
    const struct report *report;
    enum scale unit;
    VEC(size_t) shown; /* columns */
};

/* [name, values, texts]: the values sort, and the texts are those of the terminal. */
static json_t *row_value(const struct sheet *s, struct buf *name, const struct cell *cells) {
    json_t *values = json_array(), *texts = json_array();
    vec_each (i, &s->shown) {
        struct buf text = {0};
        add_cell(&text, cells[*i], s->report->columns.at[*i]->quantity, s->unit);
        json_array_append_new(values, cell_value(cells[*i]));
        json_array_append_new(texts, take_text(&text));
    }
    return json_pack("{so so so}", "name", take_text(name), "values", values, "texts", texts);
}

static void set_rows(json_t *parent, const struct sheet *s, const struct row_list *rows,
                     size_t level) {
    json_t *list = json_array();
    struct buf text = {0};
    vec_each (row, rows) {
        report_add_label(&text, s->report, row->keys, level, level + 1);
        json_t *value = row_value(s, &text, row->cells);
        if (row->children.len + row->children.hidden > 0)
            set_rows(value, s, &row->children, level + 1);
        json_array_append_new(list, value);
    }
    json_object_set_new(parent, "rows", list);
    if (rows->hidden > 0) {
        caption_hidden(&text, s->report, rows);
        json_object_set_new(parent, "hidden", take_text(&text));
    }
}

static json_t *columns_value(const struct sheet *s) {
    json_t *list = json_array();
    vec_each (i, &s->shown) {
        const struct column *column = s->report->columns.at[*i];
        struct buf title = {0};
        caption_column(&title, column, s->unit);
        json_array_append_new(list, json_pack("{ss so ss}", "name", column->name, "title",
                                              take_text(&title), "help", column->help));
    }
    return list;
}

/* Each is [name, depth, total, self, total in the base]. */
static json_t *flames_value(const struct report *report, enum scope scope) {
    flame_list flames =
        call_tree_flames(&report->tally->tree, &report->base_calls, scope, MAX_FLAMES);
    json_t *list = json_array();
    vec_each (flame, &flames) {
        struct buf name = {0};
        utf8_add_fitted(&name, tally_text(report->tally, flame->op), MAX_FLAME_NAME);
        json_array_append_new(list, json_pack("[oiIII]", take_text(&name), (int)flame->depth,
                                              (json_int_t)flame->total, (json_int_t)flame->self,
                                              (json_int_t)flame->base_total));
    }
    vec_free(&flames);
    return list;
}

/* With too many runs, a bar stands for the longest of `step` of them, so outliers still show. */
static json_t *runs_value(const int64_t *times, size_t count) {
    size_t step = (count + MAX_BARS - 1) / MAX_BARS;
    json_t *bars = json_array();
    for (size_t first = 0; first < count; first += step) {
        int64_t longest = 0;
        for (size_t i = first; i < MIN(first + step, count); i++)
            longest = MAX(longest, times[i]);
        json_array_append_new(bars, json_integer(longest));
    }
    return json_pack("{sI sI so}", "count", (json_int_t)count, "step", (json_int_t)step, "bars",
                     bars);
}

static json_t *table_value(const struct report *report, const struct table *table,
                           const struct style *style) {
    struct sheet s = {report, table_unit(report, table, style)};
    for (size_t i = 0; i < report->columns.len; i++)
        if (!column_is_idle(report, table, i))
            vec_push(&s.shown, i);
    size_t base_runs = report->view->rules.base_runs;
    struct buf text = {0};
    caption_table(&text, report, table);
    json_t *object = json_pack(
        "{ss so so so so so}", "scope", scope_names[table->scope], "caption", take_text(&text),
        "columns", columns_value(&s), "flames", flames_value(report, table->scope), "baseRuns",
        runs_value(table->run_times.at, base_runs), "runs",
        runs_value(table->run_times.at + base_runs, table->run_times.len - base_runs));
    if (table->cells) {
        buf_puts(&text, "(all)");
        json_object_set_new(object, "sum", row_value(&s, &text, table->cells));
    }
    set_rows(object, &s, &table->rows, 0);
    vec_free(&s.shown);
    return object;
}

static json_t *page_value(const struct report *report, const struct style *style) {
    json_t *headings = json_array(), *notes = json_array(), *tables = json_array();
    struct buf text = {0}, gate = {0};
    for (size_t i = 0; caption_heading(&text, report, i); i++)
        json_array_append_new(headings, take_text(&text));
    for (size_t i = 0; caption_note(&text, report, style, i); i++)
        if (text.len > 0)
            json_array_append_new(notes, take_text(&text));
    vec_each (table, &report->tables)
        json_array_append_new(tables, table_value(report, table, style));
    caption_keys(&text, report);
    caption_gate(&gate, report);
    const struct view *view = report->view;
    return json_pack("{sb so so so ss sb sI so so so so}", "diff", view->is_diff, "headings",
                     headings, "notes", notes, "keys", take_text(&text), "sort",
                     view->sort ? view->sort->name : "", "reverse", view->reverse, "warmup",
                     (json_int_t)report->query->warmup, "gate", take_text(&gate), "failures",
                     gate_failures_value(report), "tables", tables, "warnings",
                     warnings_value(&report->tally->warnings));
}

/* Without a "<", no name can close the script element that holds it. */
static void add_data(struct buf *out, const struct report *report, const struct style *style) {
    json_t *page = page_value(report, style);
    struct buf json = {0};
    tree_add_json(&json, page, JSON_COMPACT);
    for (struct str rest = buf_str(&json); rest.at;) {
        buf_add(out, str_split(&rest, '<'));
        buf_puts(out, rest.at ? "\\u003c" : "");
    }
    vec_free(&json);
    json_decref(page);
}

/* Adds the template up to `slot`, and returns what follows that. */
static const char *add_until(struct buf *out, const char *template, const char *slot) {
    const char *at = strstr(template, slot);
    buf_add(out, str_range(template, at));
    return at + strlen(slot);
}

void write_html(struct buf *out, const struct report *report, const struct style *style) {
    const char *rest = add_until(out, embedded_page_html, "/* page.css */");
    buf_puts(out, embedded_page_css);
    rest = add_until(out, rest, "/* report */");
    add_data(out, report, style);
    rest = add_until(out, rest, "/* page.js */");
    buf_puts(out, embedded_page_js);
    buf_puts(out, rest);
}
