#include "stats/groups.h"

uint32_t groups_add(struct groups *groups, const uint32_t *identity) {
    size_t width = IDENTITY_FIRST_KEY + groups->by->len;
    uint32_t group = tuples_number(&groups->identities, identity, width);
    vec_extend(&groups->sums, group);
    return group;
}

uint32_t groups_find(const struct groups *groups, enum scope scope, const uint32_t *keys) {
    uint32_t identity[MAX_IDENTITY] = {[IDENTITY_SCOPE] = scope};
    memcpy(identity + IDENTITY_FIRST_KEY, keys, groups->by->len * sizeof *keys);
    return *tuples_probe(&groups->identities, identity, groups->identities.width);
}

void groups_merge(struct groups *into, const struct groups *from, const struct merging *merging) {
    for (uint32_t group = 1; group <= groups_count(from); group++) {
        uint32_t identity[MAX_IDENTITY] = {[IDENTITY_SCOPE] = group_scope(from, group)};
        for (size_t i = 0; i < from->by->len; i++)
            identity[IDENTITY_FIRST_KEY + i] =
                merging_value(merging, from->by->at[i], group_keys(from, group)[i]);
        uint32_t merged = groups_add(into, identity);
        sums_merge(group_sums(into, merged), group_sums(from, group), merging->first_run);
    }
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        into->outside_runs[scope] += from->outside_runs[scope];
}

void groups_free(struct groups *groups) {
    tuples_free(&groups->identities);
    vec_each (sums, &groups->sums)
        sums_free(sums);
    vec_free(&groups->sums);
}
