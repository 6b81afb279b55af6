#include "stats/report/report.h"

#include "stats/report/tree.h"

bit_set report_scopes(const struct query *query, const struct tally *tally) {
    if (query->scopes != 0)
        return query->scopes;
    bool has_usual = tally->scopes[SCOPE_HOST].has_spans || tally->scopes[SCOPE_DEVICE].has_spans;
    return has_usual ? BIT(SCOPE_HOST) | BIT(SCOPE_DEVICE) : ALL_SCOPES;
}

static struct sums add_up(const struct tally *tally, enum scope scope) {
    struct sums all = {0};
    for (uint32_t group = 1; group <= tally_group_count(tally); group++)
        if (tally_scope(tally, group) == scope)
            sums_merge_without_durations(&all, tally_sums(tally, group), 0);
    return all;
}

bool report_add_up(struct report *report, const struct tally *tally, const struct query *query,
                   struct error *err) {
    *report = (struct report){query, .tally = tally, .shown_scopes = report_scopes(query, tally)};
    bool overflowed = tally->overflowed;

    for (bit_set shown = report->shown_scopes; shown != 0;) {
        enum scope scope = set_take(&shown);
        struct sums all = add_up(tally, scope);
        if (all.known != 0)
            vec_push(&report->scopes, (struct scope_report){scope, .sums = all});
        overflowed |= all.overflowed;
    }
    return !overflowed || error_set(err, OVERFLOW_MESSAGE);
}

void report_make_tables(struct report *report, const struct view *view,
                        const struct figure_maker *figure_maker) {
    const struct query *query = report->query;
    bit_set known = 0;
    vec_each (part, &report->scopes)
        known |= part->sums.known;
    report->view = view;
    report->columns = view_choose_columns(view, known);
    view_set_headings(view, query, &report->columns, &report->blank);
    struct row_source source = {report->tally,  query,        view,
                                &report->arena, figure_maker, &report->columns};
    vec_each (part, &report->scopes) {
        part->table.scope = scope_names[part->scope];
        part->weight = view->nesting == ROWS_AS_TREE
                           ? tree_fill(&part->table, &source, part->scope)
                           : rows_fill(&part->table, &source, part->scope, &part->sums);
        view_set_headings(view, query, &report->columns, &part->table);
    }
}

void report_free(struct report *report) {
    vec_each (part, &report->scopes) {
        table_free(&part->table);
        sums_free(&part->sums);
    }
    vec_free(&report->scopes);
    table_free(&report->blank);
    vec_free(&report->columns);
    arena_free(&report->arena);
}
