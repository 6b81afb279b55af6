#include "stats/query.h"

struct selection *query_select(struct query *query, size_t key_count) {
    struct selection selection = {
        .watched = query_keys(query), .scopes = query->scopes, .is_under = query->under != NULL};
    vec_append(&selection.by, query->by.at, key_count);
    vec_append(&selection.filters, query->filters.at, query->filters.len);
    if (query->selections.len != MAIN_SELECTION)
        selection.watched = 0;
    vec_push(&query->selections, selection);
    return &vec_last(&query->selections);
}

void query_add(struct query *query, size_t selection, const struct analysis *analysis,
               const void *settings) {
    if (!analysis)
        return;
    vec_each (present, &query->analyses)
        if (present->analysis == analysis && present->selection == selection)
            return;
    query_add(query, selection, analysis->needs, NULL);
    struct str bytes = {settings, analysis->settings_size};
    vec_push(&query->analyses, (struct instance){analysis, selection, str_copy(bytes)});
}

const struct regex *query_focus(const struct query *query) {
    vec_each (filter, &query->filters)
        if (filter->key == KEY_OP && !filter->excludes)
            return filter->pattern;
    return NULL;
}

bit_set query_keys(const struct query *query) {
    return keys_in(&query->by) | conditions_keys(&query->filters);
}

size_t query_position(const struct query *query, enum key key) {
    size_t position = 0;
    while (position < query->by.len && query->by.at[position] != key)
        position++;
    return position;
}

void query_finish(struct query *query) {
    struct request *request = &query->request;
    bit_set keys = query_keys(query);
    vec_each (selection, &query->selections)
        keys |= selection_keys(selection);
    request->keys = set_has(keys, KEY_MODULE) ? keys | BIT(KEY_NODE) : keys;
    vec_each (instance, &query->analyses) {
        const struct analysis *analysis = instance->analysis;
        keys |= analysis->keys;
        request->keys |= analysis->keys | analysis->site_keys;
        request->numbers |= analysis->numbers;
        request->arguments |= analysis->needs_arguments;
        request->allocations |= analysis->needs_allocations;
        query->context |= analysis->context;
    }
    query->context |= keys_context(keys);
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
    vec_each (selection, &query->selections) {
        vec_free(&selection->by);
        vec_free(&selection->filters);
    }
    vec_free(&query->selections);
    vec_each (instance, &query->analyses)
        free(instance->state);
    vec_free(&query->analyses);
    conditions_free(&query->filters);
    regex_free(query->under);
    regex_free(query->run_marker);
}

void query_borrow_filters(struct query *query, const struct query *owner) {
    query->filters = owner->filters;
    query->under = owner->under;
    query->run_marker = owner->run_marker;
    query->scopes = owner->scopes;
    memcpy(query->request.arg_keys, owner->request.arg_keys, sizeof query->request.arg_keys);
}

void query_return_filters(struct query *query) {
    query_borrow_filters(query, &(struct query){0});
}
