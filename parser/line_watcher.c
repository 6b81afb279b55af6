#include "parser/line_watcher.h"

#include <inttypes.h>

#include "parser/io/lines.h"
#include "parser/io/stray.h"
#include "parser/registry.h"
#include "trace/schema.h"

enum { REMEMBERED_SHAPES = 1024 };

void line_watcher_warn_of_zeros(const struct line_watcher *watcher, uint64_t line) {
    warn(&watcher->trace->warnings, WARN_LOST_EVENTS,
         "%s: line %" PRIu64 ": a block of zeros, as a crash leaves; the line is left out",
         watcher->trace->path, line);
}

static bool has_member(struct str text, const char *key, const char *value_start) {
    for (const char *at; (at = str_find(text, key));) {
        text = str_trim_start(str_range(at + strlen(key), str_end(text)));
        if (str_strip_prefix(&text, ":") && str_starts(str_trim_start(text), value_start))
            return true;
    }
    return false;
}

/* JSON documents are told by how they start, and so their readers have no signs. */
static const char *json_format(struct str text) {
    static const struct {
        const char *format, *key, *value_start;
    } members[] = {
        {"chrome", "\"ph\"", "\"X\""},
        {"chrome", "\"ph\"", "\"B\""},
        {"trtexec", "\"timeMs\"", ""},
        {"opstat", "\"" SAVED_SCHEMA "\"", "\"" REPORT_SCHEMA "\""},
    };
    for (size_t i = 0; i < ARRAY_LEN(members); i++)
        if (has_member(text, members[i].key, members[i].value_start))
            return members[i].format;
    return NULL;
}

static const char *other_format(const struct reader *own, struct str text) {
    for (size_t i = 0; reader_at(i); i++)
        if (reader_at(i) != own && reader_find_sign(reader_at(i), text))
            return reader_at(i)->name;
    const char *format = json_format(text);
    return format && strcmp(format, own->name) != 0 ? format : NULL;
}

/* Whether `name` is something, and seen for the first time. */
static bool is_news(struct line_watcher *watcher, const char *name) {
    if (!name || intern_find(&watcher->seen, str_of(name)))
        return false;
    intern(&watcher->seen, str_of(name));
    return true;
}

/* The lines of a long log differ mostly in their digits, and a sign is made of words. Without this,
 * a table amid other output takes twice as long. */
static bool has_known_shape(struct line_watcher *watcher, struct str text) {
    vec_reserve(&watcher->shape, text.len);
    char *shape = watcher->shape.at;
    for (size_t i = 0; i < text.len; i++)
        shape[i] = is_digit(text.at[i]) ? (char)'0' : text.at[i];
    uint64_t hash = hash_bytes((struct str){shape, text.len}, 0);
    if (!watcher->inspected)
        watcher->inspected = mem_alloc(REMEMBERED_SHAPES, sizeof *watcher->inspected);
    uint64_t *slot = &watcher->inspected[hash % REMEMBERED_SHAPES];
    bool is_known = *slot == hash;
    *slot = hash;
    return is_known;
}

static void inspect(void *context, const struct line *line) {
    struct line_watcher *watcher = context;
    const struct reader *own = watcher->reader;
    if (line->is_lost) {
        line_watcher_warn_of_zeros(watcher, line->number);
        return;
    }
    if (own && own->is_own_line && own->is_own_line(line->text))
        return;
    if (line->text.len == 0 || has_known_shape(watcher, line->text))
        return;
    const char *encoding = stray_encoding(line->text);
    if (is_news(watcher, encoding))
        trace_warn(watcher->trace, WARN_LOST_EVENTS, line->number,
                   "%s data begins here, and is not read; give it as a file of its own", encoding);
    const char *format = own ? other_format(own, line->text) : NULL;
    if (is_news(watcher, format))
        trace_warn(watcher->trace, WARN_LOST_EVENTS, line->number,
                   "the format %s begins here, and only %s is read; split the file, or choose one "
                   "with --input-format",
                   format, own->name);
}

void line_watcher_attach(struct line_watcher *watcher, struct source *src) {
    src->watch = inspect;
    src->watcher = watcher;
}

void line_watcher_free(struct line_watcher *watcher) {
    intern_free(&watcher->seen);
    free(watcher->inspected);
    vec_free(&watcher->shape);
}
