#include "stats/fold_trace.h"

#include "stats/fold_rows.h"
#include "stats/fold_spans.h"

/* For the advice to someone who looked in the wrong scope. */
static void find_matching_scopes(const struct fold *fold) {
    for (uint32_t i = 0; i < fold->trace->sites.len; i++) {
        const struct site *site = &fold->trace->sites.at[i];
        if (!site_has_spans(site) || !grouper_keeps(&fold->grouper, i, &(struct context){0}))
            continue;
        fold->tally->scopes[site->scope].would_match = true;
        fold->tally->has_matching_module |= site_key(fold->trace, site, KEY_MODULE) != 0;
    }
}

/* For the advice to someone who wrote matmul for MatMul. */
static void find_ops_in_other_case(const struct fold *fold, const struct regex *pattern) {
    struct buf text = {0};
    struct error ignored = {0};
    buf_printf(&text, "(?i)%s", regex_pattern(pattern));
    struct regex *caseless = regex_compile(buf_cstr(&text), &ignored);
    struct regex_memo loose = {caseless}, strict = {pattern};
    const struct interner *strings = &fold->trace->strings;
    vec_each (site, &fold->trace->sites)
        if (caseless && site_has_spans(site) &&
            regex_memo_find(&loose, strings, site->op, &ignored) &&
            !regex_memo_find(&strict, strings, site->op, &ignored))
            vec_push(&fold->tally->in_other_case, site->op);
    regex_memo_free(&loose);
    regex_memo_free(&strict);
    regex_free(caseless);
    vec_free(&text);
}

bool fold_trace(const struct trace *trace, const struct query *query, struct tally *tally) {
    tally_init(tally, trace, query);
    struct key_source keys = {trace, &tally->strings, &tally->paths};
    fold_list folds = {0};
    for (size_t i = 0; i < query->selections.len; i++) {
        if (trace->is_table && query->selections.at[i].skips_tables)
            continue;
        struct grouper grouper = {&query->selections.at[i], &tally->groups.at[i], tally, &keys};
        grouper_init(&grouper);
        struct fold fold = {trace, query, tally, .grouper = grouper};
        vec_each (instance, &tally->analyses)
            if (instance->selection == i)
                vec_push(&fold.analyses, *instance);
        vec_push(&folds, fold);
    }

    if (trace->is_table)
        fold_rows(&folds);
    else
        fold_spans(&folds);
    if (query->filters.len > 0)
        find_matching_scopes(&folds.at[MAIN_SELECTION]);
    if (query_focus(query) && tally_group_count(tally) == 0)
        find_ops_in_other_case(&folds.at[MAIN_SELECTION], query_focus(query));
    if (query->under && tally_group_count(tally) == 0)
        find_ops_in_other_case(&folds.at[MAIN_SELECTION], query->under);
    vec_each (origin, &tally->origins)
        tally->overflowed |=
            __builtin_add_overflow(tally->runs, origin_samples(origin), &tally->runs);

    vec_each (fold, &folds) {
        grouper_free(&fold->grouper);
        vec_free(&fold->analyses);
    }
    vec_free(&folds);
    key_source_free(&keys);
    return !failed(trace->err);
}
