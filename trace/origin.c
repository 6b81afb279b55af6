#include "trace/origin.h"

#include "base/sorted.h"

/* How many of the runs up to `run` have no times. */
static uint32_t untimed_up_to(const struct origin *origin, uint32_t run) {
    return (uint32_t)sorted_count_up_to(origin->untimed_runs.at, origin->untimed_runs.len, run);
}

uint32_t origin_samples(const struct origin *origin) {
    if (origin->part_of != 0)
        return 0;
    if (origin->runs == 0)
        return 1;
    uint32_t untimed = (uint32_t)origin->untimed_runs.len - untimed_up_to(origin, origin->warmup);
    return origin->runs - origin->warmup - untimed;
}

uint32_t *origins_first_samples(const origin_list *origins) {
    uint32_t *firsts = mem_alloc(origins->len, sizeof *firsts), count = 0;
    for (size_t i = 0; i < origins->len; i++) {
        uint32_t part_of = origins->at[i].part_of;
        firsts[i] = part_of != 0 ? firsts[i - part_of] : count;
        count += origin_samples(&origins->at[i]);
    }
    return firsts;
}

uint32_t origin_sample_of(const struct origin *origin, uint32_t run) {
    if (origin->runs == 0)
        return 0;
    if (run <= origin->warmup || run > origin->runs)
        return NO_SAMPLE;
    uint32_t earlier = untimed_up_to(origin, run - 1);
    if (untimed_up_to(origin, run) > earlier)
        return NO_SAMPLE;
    return run - 1 - origin->warmup - (earlier - untimed_up_to(origin, origin->warmup));
}

void origin_drop_runs(struct origin *origin, bool (*is_dropped)(void *context, uint32_t run),
                      void *context) {
    VEC(uint32_t) untimed = {0};
    for (uint32_t run = 1; run <= origin->runs; run++)
        if (untimed_up_to(origin, run) > untimed_up_to(origin, run - 1) || is_dropped(context, run))
            vec_push(&untimed, run);
    origin->untimed_runs.len = 0;
    vec_append(&origin->untimed_runs, untimed.at, untimed.len);
    vec_free(&untimed);
}

static char *copy_unless_null(const char *text) {
    return text ? str_copy(str_of(text)) : NULL;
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

void origin_notice(struct origin *origin, const char *name, const char *format, ...) {
    struct buf text = {0};
    va_list args;
    va_start(args, format);
    buf_vprintf(&text, format, args);
    va_end(args);
    origin_note(origin, FACT_NOTICE, name, buf_str(&text));
    vec_free(&text);
}

const char *origin_fact(const struct origin *origin, const char *name) {
    vec_each (fact, &origin->facts)
        if (strcmp(fact->name, name) == 0)
            return fact->value;
    return NULL;
}

bool origins_have_plain_weights(const origin_list *origins) {
    vec_each (origin, origins)
        if (str_is(str_of(origin_fact(origin, SAMPLE_TIME_FACT)), UNKNOWN_SAMPLE_TIME))
            return true;
    return false;
}

const char *origins_label(const struct origin *origins, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!origins[i].saved.label || strcmp(origins[i].saved.label, origins->saved.label) != 0)
            return NULL;
    return count > 0 ? origins->saved.label : NULL;
}

struct origin origin_copy(const struct origin *origin) {
    struct origin copy = {.path = str_copy(str_of(origin->path)),
                          .format = str_copy(str_of(origin->format)),
                          .process = copy_unless_null(origin->process),
                          .compiled = copy_unless_null(origin->compiled),
                          .part_of = origin->part_of,
                          .runs = origin->runs,
                          .false_runs = origin->false_runs,
                          .warmup = origin->warmup,
                          .lines = origin->lines,
                          .matched_lines = origin->matched_lines,
                          .has_rank = origin->has_rank,
                          .rank = origin->rank,
                          .saved = origin->saved};
    copy.saved.report = copy_unless_null(origin->saved.report);
    copy.saved.label = copy_unless_null(origin->saved.label);
    vec_append(&copy.window_lengths, origin->window_lengths.at, origin->window_lengths.len);
    vec_append(&copy.run_lengths, origin->run_lengths.at, origin->run_lengths.len);
    vec_append(&copy.untimed_runs, origin->untimed_runs.at, origin->untimed_runs.len);
    vec_each (fact, &origin->facts)
        origin_note(&copy, fact->kind, fact->name, str_of(fact->value));
    return copy;
}

void origins_free(origin_list *origins) {
    vec_each (origin, origins) {
        vec_each (fact, &origin->facts) {
            free(fact->name);
            free(fact->value);
        }
        vec_free(&origin->facts);
        vec_free(&origin->run_lengths);
        vec_free(&origin->window_lengths);
        vec_free(&origin->host_times);
        free(origin->process);
        free(origin->compiled);
        vec_free(&origin->untimed_runs);
        free(origin->path);
        free(origin->format);
        free(origin->saved.report);
        free(origin->saved.label);
    }
    vec_free(origins);
}

struct saved_report *saved_report_copy(const struct saved_report *saved) {
    if (!saved)
        return NULL;
    struct saved_report *copy = mem_alloc(1, sizeof *copy);
    *copy = *saved;
    copy->sources = (origin_list){0};
    vec_each (source, &saved->sources)
        vec_push(&copy->sources, origin_copy(source));
    return copy;
}

void saved_report_free(struct saved_report *saved) {
    if (saved)
        origins_free(&saved->sources);
    free(saved);
}
