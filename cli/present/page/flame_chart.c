#include "cli/present/page/flame_chart.h"

#include "formats/numbers.h"
#include "stats/report/flames.h"

/* So that the size of a page follows its rows and not the trace. */
enum { MAX_FRAMES = 2500, MAX_NAME_BYTES = 300000 };

enum { TOTAL, CHANGE, BASE, SHARE, SELF, REMARK, COLUMN_COUNT };

static const struct word added = {"added", "not in the base", TONE_BAD},
                         noise = {"noise", "no row of this op changed beyond noise", TONE_MUTED},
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

static bool is_sure_change(enum verdict verdict) {
    return verdict != VERDICT_SAME && verdict != VERDICT_UNSURE;
}

/* By op, and at 0 for the sum: whether a diff's table calls it changed. NULL unless its rows go by
 * op. */
static bool *find_changed_ops(const struct diff *diff, enum scope scope) {
    const struct tally *tally = &diff->tally;
    size_t position = query_position(diff->report.query, KEY_OP);
    if (position == diff->report.query->by.len)
        return NULL;
    bool *is_changed = mem_alloc((size_t)intern_count(&tally->strings) + 1, sizeof *is_changed);
    for (uint32_t group = 1; group <= tally_group_count(tally); group++)
        if (tally_scope(tally, group) == scope)
            is_changed[tally_keys(tally, group)[position]] |=
                is_sure_change(diff->of_groups[group].verdict);
    is_changed[0] = is_sure_change(diff->of_scopes[scope].verdict);
    return is_changed;
}

static struct row row_of(struct document *document, const struct flame *flame,
                         const struct flame_source *source, const bool *is_changed) {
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
        else if (is_changed && !is_changed[flame->op])
            cells[REMARK] = word_cell(&noise);
    }
    return (struct row){document_labels(document, &label, 1),
                        document_cells(document, cells, COLUMN_COUNT)};
}

static void add_rows(struct document *document, struct table *table, const flame_list *flames,
                     const struct flame_source *source, const bool *is_changed) {
    VEC(struct row_list *) lists = {0}; /* the latest at each depth */
    vec_push(&lists, &table->rows);
    vec_each (flame, flames) {
        struct row_list *siblings = lists.at[flame->depth];
        vec_push(siblings, row_of(document, flame, source, is_changed));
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
        buf_printf(&text,
                   " Red grew and green shrank from the mean base run, %s. What was removed has no "
                   "frame, but shrinks its callers.",
                   query_groups_by(&settings->query, KEY_OP)
                       ? "and grey is an op that the table calls noise"
                       : "noise included");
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
        bool *is_changed = diff ? find_changed_ops(diff, scope) : NULL;
        add_rows(document, &chart.table, &flames, &source, is_changed);
        free(is_changed);
        vec_push(&section->charts, chart);
    }
    vec_free(&flames);
    vec_free(&tree.nodes);
}
