#include "formats/terminal.h"

#include <inttypes.h>

#include "base/utf8.h"

/* The arguments of the terminal's SGR sequence. */
static const char *const inks[] = {
    [TONE_PLAIN] = NULL, [TONE_STRONG] = "1", [TONE_MUTED] = "2",
    [TONE_GOOD] = "32",  [TONE_BAD] = "31",
};

void paint_line(struct buf *out, struct str text, enum tone tone, const struct style *style) {
    const char *ink = style->colour ? inks[tone] : NULL;
    if (ink)
        buf_printf(out, "\x1b[%sm", ink);
    utf8_add_printable(out, text);
    buf_puts(out, ink ? "\x1b[0m\n" : "\n");
}

void write_warnings(struct buf *out, const struct warnings *warnings) {
    for (enum warning_kind kind = 0; kind < WARN_COUNT; kind++) {
        const struct warning *w = &warnings->of[kind];
        for (size_t i = 0; i < w->example_count; i++) {
            buf_puts(out, "opstat: warning: ");
            utf8_add_printable(out, str_of(w->examples[i]));
            buf_printf(out, " [%s]\n", warning_infos[kind].name);
        }
        /* One example of a skipped file names all that are like it. */
        bool are_all_named = kind == WARN_SKIPPED_FILE && w->example_count < MAX_EXAMPLES;
        if (w->count > (int64_t)w->example_count && !are_all_named)
            buf_printf(out, "opstat: warning: %" PRId64 " of this kind in all [%s]\n", w->count,
                       warning_infos[kind].name);
    }
}
