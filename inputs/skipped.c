#include "inputs/skipped.h"

#include <inttypes.h>

enum { MOST_NAMED = 3 };

struct skipped_alike {
    struct buf paths;
    int64_t count;
};

void skipped_add(struct skipped_files *skipped, const struct input_file *file) {
    struct skipped_alike *alike =
        vec_slot(&skipped->by_cause, intern(&skipped->causes, str_of(file->problem_text)) - 1);
    if (alike->count++ < MOST_NAMED)
        buf_list(&alike->paths, str_of(file->path));
}

void skipped_finish(struct skipped_files *skipped, struct warnings *warnings) {
    for (uint32_t i = 0; i < skipped->by_cause.len; i++) {
        struct skipped_alike *alike = &skipped->by_cause.at[i];
        if (alike->count > MOST_NAMED)
            buf_printf(&alike->paths, " and %" PRId64 " more", alike->count - MOST_NAMED);
        warn(warnings, WARN_SKIPPED_FILE, "%s: %s", buf_cstr(&alike->paths),
             skipped->causes.strings.at[i].at);
        warning_count(&warnings->of[WARN_SKIPPED_FILE], alike->count - 1);
        vec_free(&alike->paths);
    }
    vec_free(&skipped->by_cause);
    intern_free(&skipped->causes);
}
