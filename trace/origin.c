#include "trace/origin.h"

#include "base/sorted.h"

/* How many of the runs up to `run` have no times. */
static uint32_t untimed_up_to(const struct origin *origin, uint32_t run) {
    return (uint32_t)sorted_count_up_to(origin->untimed_runs.at, origin->untimed_runs.len, run);
}

uint32_t origin_samples(const struct origin *origin) {
    if (origin->runs == 0)
        return 1;
    uint32_t untimed = (uint32_t)origin->untimed_runs.len - untimed_up_to(origin, origin->warmup);
    return origin->runs - origin->warmup - untimed;
}

bool origin_skip_untimed(const struct origin *origin, uint32_t run, uint32_t *sample) {
    uint32_t earlier = untimed_up_to(origin, run - 1);
    *sample -= earlier - untimed_up_to(origin, origin->warmup);
    return untimed_up_to(origin, run) == earlier;
}

void origin_note(struct origin *origin, enum fact_kind kind, const char *name, struct str value) {
    if (value.len > 0)
        vec_push(&origin->facts, (struct fact){kind, str_copy(str_of(name)), str_copy(value)});
}

void origin_note_list(struct origin *origin, enum fact_kind kind, const char *name,
                      const struct interner *values) {
    struct buf list = {0};
    vec_each (value, &values->strings)
        buf_list(&list, *value);
    origin_note(origin, kind, name, buf_str(&list));
    vec_free(&list);
}

const char *origin_fact(const struct origin *origin, const char *name) {
    vec_each (fact, &origin->facts)
        if (strcmp(fact->name, name) == 0)
            return fact->value;
    return NULL;
}

void origins_free(origin_list *origins) {
    vec_each (origin, origins) {
        vec_each (fact, &origin->facts) {
            free(fact->name);
            free(fact->value);
        }
        vec_free(&origin->facts);
        vec_free(&origin->run_lengths);
        vec_free(&origin->untimed_runs);
        free(origin->path);
        free(origin->format);
        free(origin->saved.report);
    }
    vec_free(origins);
}
