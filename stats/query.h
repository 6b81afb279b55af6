/* Which spans to take, how to group them, and which analyses to run on them. */
#pragma once

#include "stats/analysis.h"
#include "trace/condition.h"
#include "trace/keys.h"

/* Some of the spans, in groups. One walk feeds all selections of a query. */
struct selection {
    key_list by;
    bit_set watched;        /* keys of which the tally notes whether any span has them */
    bit_set scopes;         /* none for all */
    condition_list filters; /* their patterns are borrowed */
    bit_set sampled;        /* the measures that each group also keeps for each run */
    bool is_under;          /* only what lies under the query's `under` */
    bool takes_all_runs;    /* whatever the warm-up, and so an analysis must choose among them */
    bool is_call_tree;      /* a row of a table that states no path stands at the top */
    bool is_per_span;       /* each span is a group, whose one key is its number */
    bool skips_tables;      /* it gets no rows of a ready-made table */
};

static inline bit_set selection_keys(const struct selection *selection) {
    return keys_in(&selection->by) | conditions_keys(&selection->filters) | selection->watched;
}

/* The selection that a command's tables are made from. Where their rows nest by keys, selection N
 * has the rows of the first N keys. */
enum { MAIN_SELECTION = 0 };

/* Starts zeroed, and owns what it points to. Threads share it after query_finish(). */
struct query {
    /* What the user asked for. */
    key_list by;
    bit_set scopes; /* none leaves the choice to the report */
    condition_list filters;
    struct regex *under, *run_marker;
    bool has_from, has_to;
    int64_t from, to;
    uint32_t warmup;
    double peak; /* FLOPs in a second, for any type; 0 to go by the GPU's name */

    /* What it takes to answer that. */
    VEC(struct selection) selections;
    instance_list analyses;
    bool only_in_runs;
    bool is_streamed; /* an analysis writes as it goes, so inputs come one by one, and for good */
    const char *needs_timeline_for; /* what a ready-made table cannot answer; may be NULL */

    /* What the readers and the walk must provide. query_finish() completes them. */
    struct request request;
    bit_set context;
};

/* Adds a selection of what the user asked for, grouped by the first `key_count` of their keys. The
 * caller may change it until the next is added. */
struct selection *query_select(struct query *query, size_t key_count);
/* Runs an analysis on a selection, unless it does so already or is NULL. `settings` are copied. */
void query_add(struct query *query, size_t selection, const struct analysis *analysis,
               const void *settings);
void query_finish(struct query *query);
void query_free(struct query *query);

/* Lets an empty query use the filters of another, until they are returned. */
void query_borrow_filters(struct query *query, const struct query *owner);
void query_return_filters(struct query *query);

/* The first pattern that an op must match, or NULL. */
const struct regex *query_focus(const struct query *query);
/* The keys that are grouped or filtered by. */
bit_set query_keys(const struct query *query);
/* Where a key is among those grouped by; the number of those if it is not. */
size_t query_position(const struct query *query, enum key key);

static inline bool query_groups_by(const struct query *query, enum key key) {
    return query_position(query, key) < query->by.len;
}

/* Whether its report, once saved, stands for its inputs with their runs. */
static inline bool query_keeps_runs(const struct query *query) {
    return query_groups_by(query, KEY_FILE) && query_groups_by(query, KEY_RUN);
}

/* For a set of scopes that is empty if none was chosen. */
static inline bool scopes_allow(bit_set scopes, enum scope scope) {
    return scopes == 0 || set_has(scopes, scope);
}

/* Whether a span in `run`, which may be 0, is selected as far as runs go. */
static inline bool query_has_run(const struct query *query, const struct origin *origin,
                                 uint32_t run) {
    if (origin->warmup > 0 || run > 0)
        return run > origin->warmup;
    return origin->runs == 0 || !query->only_in_runs;
}
