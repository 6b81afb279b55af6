#include "cli/present/page/gpu_charts.h"

#include "cli/present/devices.h"
#include "formats/labels.h"
#include "formats/numbers.h"

enum { MAX_BARS = 64, MAX_WAITS = 10 };

static const char *const time_columns[] = {
    "wall",
    "compute_percent",
    "exposed_communication_percent",
    "exposed_memory_percent",
    "idle_percent",
    NULL,
};
static const char *const cause_columns[] = {
    "idle", "idle_host", "idle_launch", "idle_queued", "idle_unknown", NULL,
};

static size_t count_rows(const struct gpu_source *source, const enum key *keys, size_t key_count) {
    listed_list rows = gpu_rows(source, keys, key_count);
    size_t count = rows.len;
    vec_free(&rows);
    return count;
}

/* The keys that tell the devices apart. A file is named only where ranks do not suffice. */
static void choose_device_keys(struct query *query, const struct gpu_source *source) {
    if (count_rows(source, &(enum key){KEY_FILE}, 1) > count_rows(source, &(enum key){KEY_RANK}, 1))
        vec_push(&query->by, KEY_FILE);
    vec_push(&query->by, KEY_RANK);
    vec_push(&query->by, KEY_DEVICE);
}

/* "rank 3, gpu/3, run 2" */
static void add_bar_name(struct buf *name, const struct query *query, const struct label *labels) {
    for (size_t i = 0; i < query->by.len; i++) {
        enum key key = query->by.at[i];
        if (!labels[i].value.at) {
            if (key == KEY_RUN)
                buf_list(name, str_of("outside the runs"));
            continue;
        }
        buf_list(name, str_of(key == KEY_RANK ? "rank " : key == KEY_RUN ? "run " : ""));
        add_label(name, &labels[i]);
    }
    if (name->len == 0)
        buf_puts(name, "the device");
}

static void name_bars(struct document *document, struct table *table, const struct query *query) {
    struct buf name = {0};
    vec_each (row, &table->rows) {
        add_bar_name(&name, query, row->labels);
        struct label label = {str_of(document_keep(document, &name))};
        row->labels = document_labels(document, &label, 1);
    }
    table->keys.len = 1;
    vec_free(&name);
}

/* A bar for each value of the query's keys. If they are too many, the most idle are shown. */
static struct table bars_of(struct document *document, const struct gpu_source *source,
                            const struct query *query, const char *const *columns) {
    listed_list rows = gpu_rows(source, query->by.at, query->by.len);
    struct view view = {&gpu_columns, .top = MAX_BARS};
    for (const char *const *name = columns; *name; name++)
        vec_push(&view.columns, column_find(&gpu_columns, str_of(*name)));
    if (rows.len > MAX_BARS)
        view.sort = column_find(&gpu_columns, str_of("idle"));
    struct table table = {0};
    listing_fill(&table, (struct row_source){source->tally, query, &view, source->arena}, &rows);
    name_bars(document, &table, query);
    vec_free(&view.columns);
    vec_free(&rows);
    return table;
}

static void add_chart(struct document *document, struct chart chart, struct buf *caption) {
    if (chart.table.rows.hidden > 0)
        buf_puts(caption, " The most idle come first.");
    chart.caption = document_keep(document, caption);
    vec_push(&document->page.charts, chart);
}

static bool has_runs(const struct gpu_times *times) {
    vec_each (window, &times->windows)
        if (window->run != 0)
            return true;
    return false;
}

static void add_combining(struct buf *caption, const struct gpu_source *source) {
    if (source->per_run)
        buf_printf(caption, " Times are per run (%s).", source->per_run->name);
    else if (has_runs(source->times))
        buf_puts(caption, " The runs are added up.");
}

static void add_time_chart(struct document *document, const struct gpu_source *source,
                           bool is_whole) {
    struct query query = {0};
    choose_device_keys(&query, source);
    struct buf caption = {0};
    buf_puts(&caption, "Each instant, over all streams. Communication and copies are exposed while "
                       "no compute hides them.");
    if (is_whole)
        buf_puts(&caption, " All kernels count, whichever are selected.");
    vec_push(&query.by, KEY_RUN);
    if (!has_runs(source->times) || count_rows(source, query.by.at, query.by.len) > MAX_BARS) {
        query.by.len--;
        add_combining(&caption, source);
    }
    add_chart(document,
              (struct chart){CHART_STACKED, "What the GPU did",
                             .table = bars_of(document, source, &query, time_columns)},
              &caption);
    vec_free(&caption);
    query_free(&query);
}

static void add_cause_chart(struct document *document, const struct gpu_source *source) {
    struct query query = {0};
    choose_device_keys(&query, source);
    struct buf caption = {0};
    buf_puts(&caption, "A gap is judged by the kernel that ends it: the host had not begun to "
                       "launch that, or was launching it, or had queued it already. The cause is "
                       "unknown if the launch was not recorded.");
    add_combining(&caption, source);
    add_chart(document,
              (struct chart){CHART_STACKED, "Why the GPU was idle",
                             .table = bars_of(document, source, &query, cause_columns),
                             .first_colour = GPU_IDLE_HOST - GPU_COMPUTE},
              &caption);
    vec_free(&caption);
    query_free(&query);
}

static void add_most_idle(struct buf *text, struct document *document,
                          const struct gpu_source *source) {
    struct query query = {0};
    choose_device_keys(&query, source);
    struct table devices =
        bars_of(document, source, &query, (const char *const[]){"idle_percent", NULL});
    const struct row *most = devices.rows.at;
    bool are_alike = true;
    vec_each (row, &devices.rows) {
        are_alike &= cell_number(*row->cells) == cell_number(*most->cells);
        if (cell_number(*row->cells) > cell_number(*most->cells))
            most = row;
    }
    if (!are_alike)
        buf_printf(text, " The most idle is %s, at %.1f%%.", most->labels->value.at,
                   cell_number(*most->cells));
    table_free(&devices);
    query_free(&query);
}

static void state_time(struct document *document, const struct gpu_source *source,
                       const struct cell *all) {
    const struct cell *shares = all + GPU_FIRST_SHARE;
    struct table waits;
    fill_waits(&waits, source, true, MAX_WAITS);
    struct buf text = {0};
    double exposed =
        cell_number(shares[GPU_EXPOSED_COMMUNICATION]) + cell_number(shares[GPU_EXPOSED_MEMORY]);
    buf_printf(&text,
               "The GPU computed for %.1f%% of its time, only communicated or copied for %.1f%%, "
               "and was idle for %.1f%%.",
               cell_number(shares[GPU_COMPUTE]), exposed, cell_number(shares[GPU_IDLE]));
    if (cell_number(all[GPU_IDLE]) > 0) {
        buf_putc(&text, ' ');
        add_idle_causes(&text, source, all);
        add_most_idle(&text, document, source);
    }
    if (waits.rows.len > 0)
        buf_puts(&text, " While the GPU waited for it, the host was in:");
    struct statement *statement =
        statement_add(&document->page.highlights, document_keep(document, &text));
    statement->is_wide = true;
    vec_each (row, &waits.rows) {
        buf_add(&text, row->labels->value.at ? row->labels->value
                                             : str_of("no op: Python, or code that is not traced"));
        struct mention mention = {document_keep(document, &text)};
        add_duration(&text, cell_number(row->cells[WAIT_TIME]));
        mention.figure = document_keep(document, &text);
        vec_push(&statement->mentions, mention);
    }
    vec_free(&text);
    table_free(&waits);
}

void present_gpu_charts(struct document *document, const struct gpu_source *source, bool is_whole) {
    listed_list all = gpu_rows(source, NULL, 0);
    if (all.len > 0) {
        state_time(document, source, all.at->values);
        add_time_chart(document, source, is_whole);
        if (cell_number(all.at->values[GPU_IDLE]) > 0)
            add_cause_chart(document, source);
    }
    vec_free(&all);
}
