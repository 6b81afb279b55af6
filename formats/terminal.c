#include "formats/terminal.h"

#include <inttypes.h>

#include "base/utf8.h"

void paint(struct buf *out, struct str text, const char *ink, const struct style *style) {
    bool inked = ink && style->colour;
    if (inked)
        buf_printf(out, "\x1b[%sm", ink);
    utf8_add_printable(out, text);
    if (inked)
        buf_puts(out, "\x1b[0m");
}

void paint_line(struct buf *out, struct buf *line, const char *ink, const struct style *style) {
    if (line->len == 0)
        return;
    paint(out, buf_str(line), ink, style);
    buf_putc(out, '\n');
    line->len = 0;
}

void write_warnings(struct buf *out, const struct warnings *warnings) {
    for (enum warning_kind kind = 0; kind < WARN_COUNT; kind++) {
        const struct warning *w = &warnings->of[kind];
        for (size_t i = 0; i < w->example_count; i++) {
            buf_puts(out, "opstat: warning: ");
            utf8_add_printable(out, str_of(w->examples[i]));
            buf_printf(out, " [%s]\n", warning_names[kind]);
        }
        if (w->count > (int64_t)w->example_count)
            buf_printf(out, "opstat: warning: %" PRId64 " of this kind in all [%s]\n", w->count,
                       warning_names[kind]);
    }
}
