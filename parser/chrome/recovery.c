#include "parser/chrome/recovery.h"

#include <inttypes.h>

static bool owes_warning(const struct document *d) {
    return d->damage.state == EVENT_BROKEN || d->damage.state == EVENT_UNFINISHED;
}

bool fail_depth(struct document *d, uint64_t place) {
    return error_set(d->trace->err, "byte %" PRIu64 ": JSON is nested deeper than the limit of %d",
                     place, JSON_MAX_DEPTH);
}

static bool lose_track(struct document *d, struct window *w, enum damage_state state) {
    d->damage = (struct damage){state, w->offset, *w->at};
    window_advance(w, w->at + 1);
    return true;
}

bool skip_damage(struct document *d, struct window *w, const char *warning) {
    trace_warn(d->trace, WARN_BAD_EVENT, w->offset, "%s", warning);
    return lose_track(d, w, DAMAGE_REPORTED);
}

static void report_broken_event(struct document *d) {
    if (!owes_warning(d))
        return;
    trace_warn(d->trace, WARN_BAD_EVENT, d->damage.place,
               "skipped an event that is torn or beyond repair");
    d->damage.state = DAMAGE_REPORTED;
}

static bool ends_inside_event(const struct document *d) {
    if (d->damage.state == EVENT_UNFINISHED)
        return true;
    /* Damage that the end of an array or object follows is not a cut. */
    if (!is_lost(d) || d->damage.last_byte == ']' || d->damage.last_byte == '}')
        return false;
    return owes_warning(d) || d->position == IN_EVENTS;
}

bool settle_damage(struct document *d) {
    bool is_cut = ends_inside_event(d);
    if (!is_cut)
        report_broken_event(d);
    return is_cut;
}

void warn_truncated(struct document *d, uint64_t place, const char *warning) {
    trace_warn(d->trace, WARN_TRUNCATED, place, "%s", warning);
    sequence_current(d->sequence)->is_cut = true;
}

/* Another trace begins where the one before had not been closed. */
static bool restart(struct document *d, const struct window *w) {
    bool is_open = d->in_object && d->position != AT_TOP;
    if (is_lost(d) ? settle_damage(d) : is_open)
        warn_truncated(d, w->offset, "a trace is cut short by the next");
    d->damage.state = UNDAMAGED;
    d->position = AT_TOP;
    return true;
}

/* Gives a time with a decimal comma a point instead, in a copy that `room` holds. */
static bool mend_comma(struct raw_event *event, enum field field, struct buf *room) {
    if (!str_find(event_field(event, field), ","))
        return false;
    size_t len = event->value[field].len;
    buf_add(room, event->value[field]);
    buf_repeat(room, '\0', WINDOW_PADDING);
    *(char *)memchr(room->at, ',', len) = '.';
    event->value[field] = (struct str){room->at, len};
    return true;
}

static void keep_event(struct document *d, struct window *w, const struct json_cursor *c) {
    struct raw_event *event = &d->batch.event;
    struct buf start = {0}, duration = {0};
    bool has_comma = mend_comma(event, FIELD_TS, &start);
    has_comma |= mend_comma(event, FIELD_DUR, &duration);
    plan_find_args(d->plan, &d->batch.event);
    const char *fault = batch_add(&d->batch, d->plan, w->offset);
    vec_free(&start);
    vec_free(&duration);
    struct str name = event_has(event, FIELD_NAME) ? event->value[FIELD_NAME] : str_of("an event");
    if (fault)
        trace_warn(d->trace, WARN_BAD_EVENT, w->offset, "skipped %.*s: %s", STR_BRIEF(name), fault);
    else if (has_comma)
        trace_warn(d->trace, WARN_REPAIRED, w->offset, "%.*s has a decimal comma", STR_BRIEF(name));
    else if (c->repaired)
        trace_warn(d->trace, WARN_REPAIRED, w->offset, "%.*s has text that is not escaped",
                   STR_BRIEF(name));
    d->saw_events |= event_has(event, FIELD_PH);
    d->saw_other |= !event_has(event, FIELD_PH) && event->found != 0;
    window_advance(w, c->at);
}

/* Whether an endless event has a whole one near its start, which shows that it is merely torn. */
static bool holds_an_event(struct document *d, const struct window *w) {
    struct json_cursor c = cursor_at(d->plan, w);
    for (int i = 0; i < MAX_GUESSES && (c.at = event_find_start(c.at + 1, w->end)) < w->end; i++) {
        struct json_cursor inner = c;
        if (event_scan(&inner, &d->batch.event) == JSON_OK && event_has(&d->batch.event, FIELD_PH))
            return true;
    }
    return false;
}

static bool is_whole_trace(const struct raw_event *event) {
    return event_has(event, FIELD_EVENTS) && !event_has(event, FIELD_PH);
}

enum json_status scan_or_repair(struct document *d, const struct window *w, struct json_cursor *c) {
    *c = cursor_at(d->plan, w);
    enum json_status status = event_scan(c, &d->batch.event);
    bool is_broken = status == JSON_BAD || (status == JSON_MORE && w->last);
    if (!is_broken || is_whole_trace(&d->batch.event))
        return status;
    /* While lost, most objects are only parts of the damaged event. */
    if (is_lost(d) && event_starts_as_usual(w->at, w->end) != JSON_OK)
        return status;
    *c = cursor_at(d->plan, w);
    return event_repair(c, &d->batch.event, w->last);
}

static bool is_too_large(const struct window *w, const struct json_cursor *c,
                         enum json_status status) {
    if (status == JSON_BAD)
        return false;
    const char *end = status == JSON_OK ? c->at : w->end;
    return end - w->at > MAX_RECORD;
}

bool step_event(struct document *d, struct window *w) {
    struct json_cursor c;
    enum json_status status = scan_or_repair(d, w, &c);
    /* At the top, the object has just been taken for an event, and a restart would lead back here.
     */
    bool can_restart = is_lost(d) || d->position != AT_TOP;
    if (can_restart && is_whole_trace(&d->batch.event))
        return restart(d, w);
    bool has_phase = event_has(&d->batch.event, FIELD_PH);
    if (status == JSON_DEEP) { /* or it is the open brackets of many torn events, added up */
        if (!holds_an_event(d, w))
            return fail_depth(d, w->offset);
        status = JSON_BAD;
    }
    if (is_too_large(w, &c, status)) {
        if (status == JSON_OK || !holds_an_event(d, w))
            return error_set(d->trace->err,
                             "byte %" PRIu64 ": an event is larger than the limit of %d MiB",
                             w->offset, MAX_RECORD_MIB);
        status = JSON_BAD;
    }
    if (status == JSON_MORE && !w->last)
        return false;
    if (is_lost(d) && !has_phase) { /* only a part of the damaged event, such as its args */
        d->damage.last_byte = '{';
        window_advance(w, w->at + 1);
        return true;
    }
    report_broken_event(d);
    d->saw_events |= has_phase;
    if (status != JSON_OK)
        return lose_track(d, w, status == JSON_MORE ? EVENT_UNFINISHED : EVENT_BROKEN);
    d->damage.state = UNDAMAGED;
    keep_event(d, w, &c);
    return true;
}

bool step_lost(struct document *d, struct window *w) {
    const char *start = event_find_start(w->at, w->end);
    struct str passed = str_trim_end(str_range(w->at, start));
    if (passed.len > 0)
        d->damage.last_byte = str_end(passed)[-1];
    window_advance(w, start);
    return start < w->end && step_event(d, w);
}
