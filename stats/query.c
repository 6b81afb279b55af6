#include "stats/query.h"

uint32_t query_keys(const struct query *query) {
    uint32_t keys = 0;
    vec_each (key, &query->by)
        keys |= BIT(*key);
    vec_each (filter, &query->filters)
        keys |= BIT(filter->key);
    return keys;
}

bool query_needs_runs(const struct query *query) {
    return query->request.keys & BIT(KEY_RUN) || query->keep & KEEP_SAMPLES || query->warmup > 0 ||
           query->only_in_runs;
}

void query_finish(struct query *query) {
    struct request *request = &query->request;
    request->keys = query_keys(query) | query->watched;
    if (query->keep & KEEP_BYTES)
        request->keys |= BIT(KEY_SIGNATURE);
    /* All of these a device span has from its launch. */
    request->links = request->keys & (SHAPE_KEYS | BIT(KEY_LAUNCHER) | BIT(KEY_PATH)) ||
                     query_needs_runs(query) || query->under || query->keep & KEEP_CALL_TREE;
}

void query_free(struct query *query) {
    request_free(&query->request);
    vec_free(&query->by);
    vec_each (filter, &query->filters)
        regex_free(filter->pattern);
    vec_free(&query->filters);
    regex_free(query->under);
    regex_free(query->run_marker);
    vec_each (rename, &query->renames) {
        regex_free(rename->match);
        free(rename->to);
    }
    vec_free(&query->renames);
}
