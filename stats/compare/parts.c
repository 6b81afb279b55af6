#include "stats/compare/parts.h"

#include "stats/analyses/origin_keys.h"

static bool is_from_compiler(const struct origin *origin) {
    return str_is(str_of(origin->format), COMPILER_FORMAT);
}

static struct str file_name_of(const struct origin *origin) {
    struct str path = str_of(origin->path);
    return str_split_last(&path, '/');
}

enum build_evidence parts_show_build(const struct tally *side) {
    struct interner sources = {0}, names = {0};
    bool knows_all = true;
    vec_each (origin, &side->origins) {
        if (!is_from_compiler(origin))
            continue;
        intern(&sources, str_of(origin->compiled));
        intern(&names, file_name_of(origin));
        knows_all &= origin->compiled != NULL;
    }
    enum build_evidence evidence =
        !knows_all && intern_count(&names) > 1 ? MAY_BE_A_BUILD : NO_BUILD;
    if (intern_count(&sources) > 1)
        evidence = IS_A_BUILD;
    intern_free(&sources);
    intern_free(&names);
    return evidence;
}

bool parts_join(struct tally *side, bool joins_all, struct error *err) {
    bool *is_chosen = mem_alloc(side->origins.len, sizeof *is_chosen);
    const struct origin *first = NULL;
    vec_each (origin, &side->origins) {
        if (!joins_all && !is_from_compiler(origin))
            continue;
        is_chosen[origin - side->origins.at] = true;
        first = first ? first : origin;
        if (origin->part_of == 0 && origin_samples(origin) != origin_samples(first))
            error_set(err,
                      "the parts of one job add up run by run, but %s has %u runs and %s has %u",
                      first->path, origin_samples(first), origin->path, origin_samples(origin));
    }
    if (!failed(err))
        tally_join(side, is_chosen);
    free(is_chosen);
    return !failed(err) && tally_finish(side, err);
}

struct str parts_common_folder(const struct tally *side) {
    struct str folder = str_of(side->origins.at->path);
    vec_each (origin, &side->origins)
        while (folder.len > 0 &&
               (!str_ends(folder, "/") || strncmp(origin->path, folder.at, folder.len) != 0))
            folder.len--;
    return folder;
}

static uint32_t shortened(struct tally *side, uint32_t file, size_t length) {
    struct str path = tally_text(side, file);
    return path.len > length ? intern(&side->strings, str_drop(path, length)) : file;
}

void parts_shorten_files(struct tally *side, size_t length) {
    vec_each (groups, &side->groups) {
        struct groups renamed = {groups->by};
        memcpy(renamed.outside_runs, groups->outside_runs, sizeof renamed.outside_runs);
        for (uint32_t group = 1; group <= groups_count(groups); group++) {
            uint32_t identity[MAX_IDENTITY] = {[IDENTITY_SCOPE] = group_scope(groups, group)};
            for (size_t i = 0; i < groups->by->len; i++) {
                uint32_t value = group_keys(groups, group)[i];
                identity[IDENTITY_FIRST_KEY + i] =
                    groups->by->at[i] == KEY_FILE ? shortened(side, value, length) : value;
            }
            uint32_t number = groups_add(&renamed, identity);
            sums_merge(group_sums(&renamed, number), group_sums(groups, group), 0);
        }
        groups_free(groups);
        *groups = renamed;
    }
    origin_keys_list *list = tally_state(side, &origin_keys_analysis);
    for (size_t i = 0; list && i < list->len; i++)
        list->at[i].file = shortened(side, list->at[i].file, length);
}
