#include "formats/overview.h"

#include "formats/numbers.h"
#include "formats/terminal.h"

enum { LABEL_WIDTH = 17, MAX_THREADS_LISTED = 12 };

struct page {
    struct buf *out;
    const struct style *style;
    struct buf value; /* of the line in hand */
};

static void end_line(struct page *p, const char *label) {
    struct buf line = {0};
    buf_printf(&line, "  %-*s ", LABEL_WIDTH, label);
    buf_add(&line, buf_str(&p->value));
    paint_line(p->out, &line, INK_NONE, p->style);
    vec_free(&line);
    p->value.len = 0;
}

static void add_origin(struct page *p, const char *path, const struct origin *origin) {
    if (strcmp(origin->path, path) != 0) {
        buf_puts(&p->value, origin->path);
        end_line(p, "saved from");
    }
    buf_puts(&p->value, origin->format);
    end_line(p, "format");
    buf_printf(&p->value, origin->runs > 0 ? "%u" : "none marked", (unsigned)origin->runs);
    end_line(p, "runs");
    vec_each (fact, &origin->facts) {
        buf_puts(&p->value, fact->value);
        end_line(p, fact->name);
    }
}

static void add_scopes(struct page *p, const struct tally *tally) {
    const char *label = "scopes";
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
        if (!tally->scopes[scope].has_spans)
            continue;
        buf_printf(&p->value, "%s: ", scope_names[scope]);
        add_counted(&p->value, (uint64_t)tally->scopes[scope].calls, "span");
        buf_puts(&p->value, ", ");
        add_duration(&p->value, tally->scopes[scope].self);
        end_line(p, label);
        label = "";
    }
}

static void add_threads(struct page *p, const struct tally *tally) {
    struct interner seen = {0};
    for (uint32_t group = 1; group <= tally->sums.len; group++) {
        uint32_t thread = tally_identity(tally, group)[1], known = intern_count(&seen);
        if (intern(&seen, tally_text(tally, thread)) <= known || known >= MAX_THREADS_LISTED)
            continue;
        buf_add(&p->value, tally_text(tally, thread));
        struct str name = tally_caption(tally, KEY_THREAD, thread);
        if (name.len > 0)
            buf_printf(&p->value, " (%.*s)", STR_BRIEF(name));
        end_line(p, known == 0 ? "threads" : "");
    }
    if (intern_count(&seen) > MAX_THREADS_LISTED) {
        buf_printf(&p->value, "... %u in all; --by thread lists them",
                   (unsigned)intern_count(&seen));
        end_line(p, "");
    }
    intern_free(&seen);
}

void write_overview(struct buf *out, const char *path, const struct tally *tally,
                    const struct style *style) {
    struct page p = {out, style};
    buf_puts(&p.value, path);
    paint_line(out, &p.value, INK_BOLD, style);
    vec_each (origin, &tally->origins)
        add_origin(&p, path, origin);
    add_scopes(&p, tally);
    add_threads(&p, tally);
    uint32_t keys = tally->keys_seen | (tally->keys_seen & BIT(KEY_PARENT) ? BIT(KEY_PATH) : 0);
    for (enum key key = 0; key < KEY_FIRST_ARG; key++)
        if (keys & BIT(key))
            buf_list(&p.value, str_of(key_infos[key].name));
    buf_puts(&p.value, keys == 0 ? "none, as there are no spans" : "");
    end_line(&p, "keys");
    vec_free(&p.value);
}
