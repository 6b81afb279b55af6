#include "stats/compare/repeats.h"

#include <math.h>

/* Numbers the repeats of the origins [from, to). */
static void add_set(struct repeats *repeats, size_t from, size_t to) {
    struct interner ranks = {0};
    VEC(uint32_t) files = {0}; /* of each rank so far */
    uint32_t first = repeats_total(repeats), most = 0;
    for (size_t i = from; i < to; i++) {
        const struct origin *origin = &repeats->origins->at[i];
        if (origin_samples(origin) == 0)
            continue;
        repeats->has_several_runs |= origin_samples(origin) > 1;
        uint32_t rank = intern(&ranks, origin->has_rank ? BYTES_OF(origin->rank) : str_of(""));
        uint32_t *earlier = vec_slot(&files, rank - 1);
        repeats->of_origin[i] = first + (*earlier)++;
        most = MAX(most, *earlier);
    }
    vec_push(&repeats->starts, first + most);
    repeats->fewest = MIN(repeats->fewest, most);
    vec_each (count, &files)
        repeats->fewest = MIN(repeats->fewest, *count);
    vec_free(&files);
    intern_free(&ranks);
}

void repeats_find(struct repeats *repeats, const origin_list *origins, const size_t *ends,
                  size_t set_count) {
    *repeats = (struct repeats){.fewest = UINT32_MAX,
                                .origins = origins,
                                .of_origin = mem_alloc(origins->len, sizeof(uint32_t)),
                                .first_runs = origins_first_samples(origins)};
    vec_push(&repeats->starts, 0);
    for (size_t set = 0; set < set_count; set++)
        add_set(repeats, set > 0 ? ends[set - 1] : 0, ends[set]);
}

void repeats_free(struct repeats *repeats) {
    vec_free(&repeats->starts);
    free(repeats->of_origin);
    free(repeats->first_runs);
}

double *repeats_values(const struct repeats *repeats, struct sums *sums, enum measure metric,
                       const struct file_set *files) {
    uint32_t *file_counts = mem_alloc(repeats_total(repeats), sizeof *file_counts);
    double *values = mem_alloc(repeats_total(repeats), sizeof *values);
    const sample_list *samples = sums_samples(sums);
    size_t next = 0;
    vec_each (origin, &files->origins) {
        uint32_t runs = origin_samples(&repeats->origins->at[*origin]);
        uint32_t end = repeats->first_runs[*origin] + runs;
        int64_t least = INT64_MAX;
        uint32_t runs_with_row = 0;
        for (; next < samples->len && samples->at[next].run < end; next++)
            if (samples->at[next].measure == metric) {
                least = MIN(least, samples->at[next].value);
                runs_with_row++;
            }
        values[repeats->of_origin[*origin]] += (double)least * runs_with_row / runs;
        file_counts[repeats->of_origin[*origin]]++;
    }
    for (uint32_t i = 0; i < repeats_total(repeats); i++)
        values[i] = file_counts[i] > 0 ? values[i] / file_counts[i] : NAN;
    free(file_counts);
    return values;
}
