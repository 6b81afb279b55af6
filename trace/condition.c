#include "trace/condition.h"

bool conditions_request(condition_list *conditions, struct request *request, struct error *err) {
    vec_each (condition, conditions)
        if (!request_add_key(request, str_of(condition->key_name), &condition->key, err))
            return false;
    return true;
}

bit_set conditions_keys(const condition_list *conditions) {
    bit_set keys = 0;
    vec_each (condition, conditions)
        keys |= BIT(condition->key);
    return keys;
}

bool condition_is_met(const struct condition *condition, struct key_source *keys,
                      struct regex_memo *memo, uint32_t value) {
    memo->pattern = condition->pattern;
    return key_matches(keys, condition->key, memo, value) != condition->excludes;
}

bool conditions_allow(const condition_list *conditions, enum key key, struct str value,
                      struct error *err) {
    vec_each (condition, conditions)
        if (condition->key == key &&
            regex_find(condition->pattern, value, NULL, err) == condition->excludes)
            return false;
    return true;
}

void conditions_free(condition_list *conditions) {
    vec_each (condition, conditions)
        regex_free(condition->pattern);
    vec_free(conditions);
}
