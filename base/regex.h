/* PCRE2 patterns. Threads may share a pattern, but not a match. */
#pragma once

#include "base/error.h"

struct regex;

/* The groups of the latest search. Starts zeroed, and serves one pattern. */
struct regex_match {
    struct pcre2_real_match_data_8 *data;
    const char *subject;
};

/* NULL, with `err` set, for a bad pattern. */
struct regex *regex_compile(const char *pattern, struct error *err);
const char *regex_pattern(const struct regex *re);
void regex_free(struct regex *re);

/* Unanchored. `match` may be NULL. A search that PCRE2 gives up finds nothing and sets `err`. */
bool regex_find(const struct regex *re, struct str subject, struct regex_match *match,
                struct error *err);
/* STR_NULL if the group took no part. */
struct str regex_group(const struct regex_match *match, int number);
void regex_match_free(struct regex_match *match);

/* The name and number of the `index`th named group; NULL after the last. */
const char *regex_named_group(const struct regex *re, size_t index, int *number);

/* Fails if `replacement` is malformed, or names a group that the pattern lacks. */
bool regex_check_replacement(const struct regex *re, const char *replacement, struct error *err);
/* Adds `replacement` with $1 or ${name} filled in from the first match, if there is a match. */
bool regex_expand(const struct regex *re, struct str subject, const char *replacement,
                  struct buf *out, struct error *err);
