#include "stats/query.h"

#include <inttypes.h>
#include <stdio.h>

void query_add_analysis(struct query *query, const struct analysis *analysis) {
    vec_each (present, &query->analyses)
        if (*present == analysis)
            return;
    if (!analysis)
        return;
    query_add_analysis(query, analysis->needs);
    vec_push(&query->analyses, analysis);
}

bit_set query_keys(const struct query *query) {
    bit_set keys = 0;
    vec_each (key, &query->by)
        keys |= BIT(*key);
    vec_each (filter, &query->filters)
        keys |= BIT(filter->key);
    return keys;
}

bool query_selects_runs(const struct query *query) {
    vec_each (filter, &query->filters)
        if (filter->key == KEY_RUN)
            return true;
    return query->warmup > 0 || query->only_in_runs;
}

bool query_filters_keep_run(const struct query *query, uint32_t run, struct error *err) {
    char number[16];
    snprintf(number, sizeof number, "%" PRIu32, run);
    struct str value = str_of(run != 0 ? number : NULL);
    vec_each (filter, &query->filters)
        if (filter->key == KEY_RUN &&
            regex_find(filter->pattern, value, NULL, err) == filter->excludes)
            return false;
    return true;
}

size_t query_position(const struct query *query, enum key key) {
    size_t position = 0;
    while (position < query->by.len && query->by.at[position] != key)
        position++;
    return position;
}

void query_finish(struct query *query) {
    struct request *request = &query->request;
    request->keys = query_keys(query) | query->watched;
    query->context |= keys_context(request->keys);
    vec_each (analysis, &query->analyses) {
        request->keys |= (*analysis)->keys | (*analysis)->site_keys;
        request->numbers |= (*analysis)->numbers;
        request->arguments |= (*analysis)->needs_arguments;
        query->context |= (*analysis)->context | keys_context((*analysis)->keys);
    }
    if (query->warmup > 0 || query->only_in_runs)
        query->context |= BIT(CONTEXT_RUN);
    if (query->under)
        query->context |= BIT(CONTEXT_UNDER);
    /* A device span has no parent, and all the rest it has from its launch. */
    if (query->context & ~BIT(CONTEXT_PARENT))
        request->numbers |= BIT(NUMBER_CORRELATION);
    if (set_has(query->context, CONTEXT_MODULE))
        request->numbers |= BIT(NUMBER_SEQUENCE) | BIT(NUMBER_FORWARD_THREAD);
}

void query_free(struct query *query) {
    request_free(&query->request);
    vec_free(&query->by);
    vec_free(&query->analyses);
    vec_each (filter, &query->filters)
        regex_free(filter->pattern);
    vec_free(&query->filters);
    regex_free(query->under);
    regex_free(query->run_marker);
}
