#include "stats/report/row_runs.h"

#include "stats/analyses/origin_keys.h"

#define ANY_VALUE UINT32_MAX

struct owner {
    uint32_t file, rank;
};

static const struct owner everyone = {ANY_VALUE, ANY_VALUE};

static void add_origin(struct row_runs *r, struct owner owner, uint32_t origin) {
    uint32_t number = intern(&r->index, BYTES_OF(owner));
    struct file_set *set = vec_slot(&r->sets, number);
    bool is_there = set->origins.len > 0 && vec_last(&set->origins) == origin;
    if (is_there || origin_samples(&r->tally->origins.at[origin]) == 0)
        return;
    vec_push(&set->origins, origin);
    enum side side = origin < r->base_origins ? SIDE_BASE : SIDE_NEW;
    set->runs[side] += origin_samples(&r->tally->origins.at[origin]);
}

void row_runs_init(struct row_runs *r, const struct tally *tally, const struct query *query,
                   size_t base_origins) {
    *r = (struct row_runs){tally, query_position(query, KEY_FILE), query_position(query, KEY_RANK),
                           base_origins};
    for (uint32_t origin = 0; origin < tally->origins.len; origin++)
        add_origin(r, everyone, origin);
    const origin_keys_list *list = tally_state(tally, &origin_keys_analysis);
    for (size_t i = 0; list && i < list->len; i++) {
        const struct origin_keys *keys = &list->at[i];
        add_origin(r, (struct owner){keys->file, keys->rank}, keys->origin);
        add_origin(r, (struct owner){keys->file, ANY_VALUE}, keys->origin);
        add_origin(r, (struct owner){ANY_VALUE, keys->rank}, keys->origin);
    }
}

void row_runs_free(struct row_runs *r) {
    intern_free(&r->index);
    vec_each (set, &r->sets)
        vec_free(&set->origins);
    vec_free(&r->sets);
    vec_free(&r->values);
}

const struct file_set *row_runs_files(const struct row_runs *r, const uint32_t *keys,
                                      size_t key_count) {
    struct owner owner = {r->file_position < key_count ? keys[r->file_position] : ANY_VALUE,
                          r->rank_position < key_count ? keys[r->rank_position] : ANY_VALUE};
    uint32_t number = intern_find(&r->index, BYTES_OF(owner));
    assert(number != 0);
    return &r->sets.at[number];
}

void row_runs_series(struct row_runs *r, struct sums *sums, enum measure measure,
                     const uint32_t runs[static SIDE_COUNT],
                     struct series sides[static SIDE_COUNT]) {
    const sample_list *samples = sums_samples(sums);
    uint32_t all_base_runs = row_runs_files(r, NULL, 0)->runs[SIDE_BASE];
    size_t in_base = 0;
    r->values.len = 0;
    vec_reserve(&r->values, 1);
    vec_each (sample, samples)
        if (sample->measure == measure) {
            vec_push(&r->values, sample->value);
            in_base += sample->run < all_base_runs;
        }
    size_t in_new = r->values.len - in_base;
    assert(in_base <= runs[SIDE_BASE] && in_new <= runs[SIDE_NEW]);
    sides[SIDE_BASE] = (struct series){r->values.at, in_base, runs[SIDE_BASE] - in_base};
    sides[SIDE_NEW] = (struct series){r->values.at + in_base, in_new, runs[SIDE_NEW] - in_new};
}
