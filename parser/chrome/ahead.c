#include "parser/chrome/ahead.h"

/* Whether a whole event that needs no repair starts at the cursor, which then ends after it. */
static inline bool scan_clean_event(const struct scan_plan *plan, struct batch *batch,
                                    struct json_cursor *c) {
    struct raw_event *event = &batch->event;
    const char *start = c->at;
    if (plan->stencil_bytes > 0)
        c->at += stencils_apply(&batch->stencils, str_range(start, c->end), event);
    if (c->at > start)
        return true;
    bool is_whole = *start == '{' && event_scan(c, event) == JSON_OK;
    if (!is_whole || c->repaired || !event_has(event, FIELD_PH))
        return false;
    plan_find_args(plan, event);
    if (plan->stencil_bytes > 0)
        stencils_add(&batch->stencils, plan->stencil_bytes, str_range(start, c->at), event);
    return true;
}

struct str read_ahead(const struct scan_plan *plan, struct batch *batch, struct window w) {
    batch_clear(batch);
    /* A NUL may begin a hole, which the scanner would not notice within a value. */
    const char *nul = memchr(w.at, '\0', (size_t)(w.end - w.at)), *limit = nul ? nul : w.end;
    const char *first = NULL;
    for (int guesses = 0; w.at < limit && guesses < MAX_GUESSES;) {
        if (!first)
            window_advance(&w, event_find_start(w.at, w.end));
        struct json_cursor c = cursor_at(plan, &w);
        bool is_clean = scan_clean_event(plan, batch, &c) && c.at <= limit;
        if (is_clean && !batch_add(batch, plan, w.offset)) {
            first = first ? first : w.at;
            window_advance(&w, skip_separators(c.at));
        } else if (first) {
            break;
        } else {
            guesses++;
            window_advance(&w, w.at + 1);
        }
    }
    return first ? str_range(first, w.at) : STR_NULL;
}
