#include "trace/warnings.h"

const struct warning_info warning_infos[WARN_COUNT] = {
    [WARN_ORPHAN_PUSH] = {"orphan_push", .is_about_input = true},
    [WARN_ORPHAN_POP] = {"orphan_pop", .is_about_input = true},
    [WARN_ORPHAN_ASYNC] = {"orphan_async", .is_about_input = true},
    [WARN_OVERLAP] = {"overlap", .is_about_input = true},
    [WARN_BAD_EVENT] = {"bad_event", .is_about_input = true},
    [WARN_REPAIRED] = {"repaired", .is_about_input = true},
    [WARN_TRUNCATED] = {"truncated", .is_about_input = true},
    [WARN_LOST_EVENTS] = {"lost_events", .is_about_input = true},
    [WARN_SKIPPED_FILE] = {"skipped_file", .is_about_input = true},
    [WARN_MISSING_KEY] = {"missing_key"},
    [WARN_NO_SPANS] = {"no_spans"},
    [WARN_FEW_RUNS] = {"few_runs"},
    [WARN_DIFFERENT_SETUP] = {"different_setup"},
    [WARN_UNMATCHED] = {"unmatched"},
    [WARN_MISSING_RANK] = {"missing_rank"},
};

void warning_count(struct warning *w, int64_t count) {
    w->count += MIN(count, INT64_MAX - w->count);
}

void warning_example(struct warning *w, const char *text) {
    if (w->example_count < MAX_EXAMPLES)
        w->examples[w->example_count++] = str_copy(str_of(text));
}

void warn(struct warnings *w, enum warning_kind kind, const char *format, ...) {
    struct buf text = {0};
    va_list args;
    va_start(args, format);
    buf_vprintf(&text, format, args);
    va_end(args);
    warning_count(&w->of[kind], 1);
    warning_example(&w->of[kind], buf_cstr(&text));
    vec_free(&text);
}

void warning_merge(struct warning *into, const struct warning *from) {
    warning_count(into, from->count);
    for (size_t i = 0; i < from->example_count; i++)
        warning_example(into, from->examples[i]);
}

void warnings_merge(struct warnings *into, const struct warnings *from) {
    for (enum warning_kind kind = 0; kind < WARN_COUNT; kind++)
        warning_merge(&into->of[kind], &from->of[kind]);
}

void warning_clear(struct warning *w) {
    for (size_t i = 0; i < w->example_count; i++)
        free(w->examples[i]);
    *w = (struct warning){0};
}

void warnings_free(struct warnings *w) {
    for (enum warning_kind kind = 0; kind < WARN_COUNT; kind++)
        warning_clear(&w->of[kind]);
}
