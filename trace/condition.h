/* That a key's value must match a pattern: in a filter, a label or a budget. */
#pragma once

#include "base/regex.h"
#include "trace/keys.h"

struct condition {
    const char *key_name; /* borrowed; needed only until `key` is set */
    struct regex *pattern;
    enum key key;
    bool excludes; /* the value must not match */
};
typedef VEC(struct condition) condition_list;

/* Sets the key of each from its name, and adds it to those wanted. */
bool conditions_request(condition_list *conditions, struct request *request, struct error *err);
bit_set conditions_keys(const condition_list *conditions);
/* Of a value of its key. `memo` starts zeroed, and serves it alone. */
bool condition_is_met(const struct condition *condition, struct key_source *keys,
                      struct regex_memo *memo, uint32_t value);
/* Whether those on `key` all hold for a value, which may be STR_NULL. */
bool conditions_allow(const condition_list *conditions, enum key key, struct str value,
                      struct error *err);
/* With their patterns. */
void conditions_free(condition_list *conditions);
