/* All that is kept of the inputs once their spans are gone: the groups with their sums, and the
 * states of the analyses. */
#pragma once

#include "base/table.h"
#include "stats/groups.h"
#include "stats/query.h"

/* Of all spans of a scope, before any selection. */
struct scope_tally {
    int64_t calls;
    double self;
    bool has_spans;
    bool would_match; /* there are filters on keys, and some span here passes them */
};

/* Starts zeroed, and borrows from the query that fills it. */
struct tally {
    struct interner strings;
    struct paths paths;
    VEC(struct groups) groups; /* for each of the query's selections */
    instance_list analyses;    /* and for each of its analyses */
    struct scope_tally scopes[SCOPE_COUNT];
    origin_list origins;
    uint32_t runs;                 /* that count, in all origins together */
    bit_set keys_tried, keys_seen; /* those that were looked up for some span, and that one had */
    bool has_matching_module;      /* the frame of one passes the filters on keys */
    id_list in_other_case; /* if nothing is selected: the ops that would be if case did not count */
    id_list remarks[KEY_FIRST_ARG]; /* by the string of a key's value */
    bool overflowed;
    char *unreadable; /* the first file in a directory that could not be read, and why; or NULL */
    struct warnings warnings;
};

/* Makes it ready for one trace: it gets that trace's strings, paths, origins and warnings. */
void tally_init(struct tally *tally, const struct trace *trace, const struct query *query);
/* Adds `from` after what is there, and leaves it zeroed. */
void tally_merge(struct tally *into, struct tally *from);
/* Makes the chosen origins parts of the first of them, so that their runs add up one by one. All
 * must have as many. NULL chooses all. */
void tally_join(struct tally *tally, const bool *is_chosen);
/* After the last merge or join. Fails if a sum has overflowed. */
bool tally_finish(struct tally *tally, struct error *err);
void tally_free(struct tally *tally);

#define OVERFLOW_MESSAGE \
    "a sum overflows 64 bits, which for a time is 292 years; is its unit right?"

/* These are about the groups of the main selection. */

static inline uint32_t tally_group_count(const struct tally *tally) {
    return groups_count(&tally->groups.at[MAIN_SELECTION]);
}

static inline struct sums *tally_sums(const struct tally *tally, uint32_t group) {
    return group_sums(&tally->groups.at[MAIN_SELECTION], group);
}

static inline enum scope tally_scope(const struct tally *tally, uint32_t group) {
    return group_scope(&tally->groups.at[MAIN_SELECTION], group);
}

static inline const uint32_t *tally_keys(const struct tally *tally, uint32_t group) {
    return group_keys(&tally->groups.at[MAIN_SELECTION], group);
}

static inline struct str tally_text(const struct tally *tally, uint32_t string) {
    return interned(&tally->strings, string);
}

/* What people should see beside a key's value, such as a thread's name. A remark of 0 is ignored,
 * and a value that gets different remarks has none. */
void tally_set_remark(struct tally *tally, enum key key, uint32_t value, uint32_t remark);
/* A key's value with its remark. A path is spelled into `arena`. */
struct label tally_label(const struct tally *tally, enum key key, uint32_t value,
                         struct arena *arena);

/* The state of the first instance of an analysis; NULL if the query has none. */
void *tally_state(const struct tally *tally, const struct analysis *analysis);
