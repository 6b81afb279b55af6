#include "parser/chrome/ahead.h"

/* The length of the whole event at the start of `text`, if that needs no repair. Else 0. */
static size_t scan_clean_event(const struct scan_plan *plan, struct batch *batch, struct str text) {
    struct raw_event *event = &batch->event;
    struct json_cursor c = {text.at, str_end(text), plan->skip_nested};
    bool is_whole = *text.at == '{' && event_scan(&c, event) == JSON_OK;
    if (!is_whole || c.repaired || !event_has(event, FIELD_PH))
        return 0;
    text = str_range(text.at, c.at);
    if (memchr(text.at, '\0', text.len)) /* may be a hole, which a scan takes for part of a value */
        return 0;
    plan_find_args(plan, event);
    if (plan->stencil_bytes > 0)
        stencils_add(&batch->stencils, plan->stencil_bytes, text, event);
    return text.len;
}

/* Adds events for as long as they are clean, and returns their end. */
static const char *add_events(const struct scan_plan *plan, struct batch *batch, struct window w) {
    for (;;) {
        struct str rest = str_range(w.at, w.end);
        size_t len =
            plan->stencil_bytes > 0 ? stencils_apply(&batch->stencils, rest, &batch->event) : 0;
        if (len == 0)
            len = scan_clean_event(plan, batch, rest);
        if (len == 0 || batch_add(batch, plan, w.offset) != NULL)
            return w.at;
        window_advance(&w, skip_separators(w.at + len));
    }
}

struct str read_ahead(const struct scan_plan *plan, struct batch *batch, struct window w) {
    batch_clear(batch);
    for (int guesses = 0; w.at < w.end && guesses < MAX_GUESSES; guesses++) {
        window_advance(&w, event_find_start(w.at, w.end));
        const char *end = add_events(plan, batch, w);
        if (end > w.at)
            return str_range(w.at, end);
        window_advance(&w, w.at + 1);
    }
    return STR_NULL;
}
