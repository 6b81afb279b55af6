#include "cli/present/page/flame_chart.h"

#include "formats/numbers.h"
#include "stats/report/flames.h"

/* So that the size of a page follows its rows and not the trace. */
enum { MAX_FRAMES = 2500, MAX_NAME_BYTES = 300000 };

enum { TOTAL, CHANGE, BASE, SHARE, SELF, REMARK, COLUMN_COUNT };

static const struct word added = {"added", "not in the base", TONE_BAD},
                         left_out = {"left_out", "too narrow to be kept on this page", TONE_MUTED};

static void set_headings(struct table *table, bool is_diff) {
    const struct heading columns[COLUMN_COUNT] = {
        [TOTAL] = {"total", "Total", "its time, with all that it calls", AS_TIME},
        [CHANGE] = {"change_percent", "Change", "from the base", AS_PERCENT_CHANGE,
                    .is_hidden = !is_diff},
        [BASE] = {"base", "Base", "its total in the base", AS_TIME, .is_hidden = !is_diff},
        [SHARE] = {"share", "Share", "of the whole graph", AS_SHARE},
        [SELF] = {"self", "Self", "its time outside what it calls", AS_TIME},
        [REMARK] = {"remark", "Remark", "", AS_TEXT},
    };
    vec_push(&table->keys, (struct key_heading){"frame"});
    vec_append(&table->columns, columns, COLUMN_COUNT);
}

static struct row row_of(struct document *document, const struct flame *flame,
                         const struct flame_source *source) {
    struct label label = {flame->depth > 0 ? tally_text(source->tree->tally, flame->op)
                                           : str_of("all")};
    struct cell cells[COLUMN_COUNT] = {
        [TOTAL] = real_cell(flame->total),
        [CHANGE] = flame->base_total > 0 ? real_cell(flame_change(flame)) : NULL_CELL,
        [SHARE] = real_cell(flame->share),
    };
    if (flame->left_out > 0) {
        struct buf name = {0};
        buf_puts(&name, "... ");
        add_counted(&name, flame->left_out, "more frame");
        label.value = str_of(document_keep(document, &name));
        cells[REMARK] = word_cell(&left_out);
        vec_free(&name);
    } else {
        cells[BASE] = real_cell(flame->base_total);
        cells[SELF] = real_cell(flame->self);
        if (source->base_runs > 0 && flame->base_total == 0)
            cells[REMARK] = word_cell(&added);
    }
    return (struct row){document_labels(document, &label, 1),
                        document_cells(document, cells, COLUMN_COUNT)};
}

static void add_rows(struct document *document, struct table *table, const flame_list *flames,
                     const struct flame_source *source) {
    VEC(struct row_list *) lists = {0}; /* the latest at each depth */
    vec_push(&lists, &table->rows);
    vec_each (flame, flames) {
        struct row_list *siblings = lists.at[flame->depth];
        vec_push(siblings, row_of(document, flame, source));
        *vec_slot(&lists, flame->depth + 1) = &vec_last(siblings).children;
    }
    vec_free(&lists);
}

static const char *caption_of(struct document *document, const struct settings *settings,
                              const struct flame_source *source, enum scope scope) {
    struct buf text = {0};
    if (source->base_runs > 0 || settings->per_run) {
        buf_puts(&text, "The mean of ");
        add_counted(&text, source->runs, source->base_runs > 0 ? "new run" : "run");
    } else {
        buf_puts(&text, "All selected spans, added up");
    }
    buf_puts(&text,
             scope == SCOPE_DEVICE
                 ? ". A frame is as wide as its time on the device, and a kernel lies under "
                   "the calls that launched it."
                 : ". A frame is as wide as its time on all threads, and lies under its caller.");
    if (source->base_runs > 0)
        buf_puts(&text, " Red grew and green shrank from the mean base run, noise included. What "
                        "was removed has no frame, but shrinks its callers.");
    const char *caption = document_keep(document, &text);
    vec_free(&text);
    return caption;
}

void present_flames(struct document *document, struct section *section,
                    const struct settings *settings, const struct report *report, enum scope scope,
                    const struct diff *diff) {
    const struct tally *tally = report->tally;
    struct call_tree tree = call_tree_of(tally, call_tree_groups(tally, report->query), scope);
    struct flame_source source = {
        &tree,
        .base = diff ? &diff->base_trees[scope] : &(struct call_tree){0},
        .runs = settings->per_run ? tally->runs : 1,
        .max_frames = MAX_FRAMES,
        .max_name_bytes = MAX_NAME_BYTES,
    };
    if (diff) {
        source.runs = diff->runs[SIDE_NEW];
        source.base_runs = diff->runs[SIDE_BASE];
    }
    flame_list flames = flames_of(&source);
    if (flames.len > 0) {
        struct chart chart = {CHART_FLAME,
                              document_printf(document, "Flame graph: %s", scope_names[scope]),
                              caption_of(document, settings, &source, scope)};
        set_headings(&chart.table, diff != NULL);
        add_rows(document, &chart.table, &flames, &source);
        vec_push(&section->charts, chart);
    }
    vec_free(&flames);
    vec_free(&tree.nodes);
}
