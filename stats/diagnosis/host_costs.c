#include "stats/diagnosis/host_costs.h"

enum { LONG_STRETCH_NS = 1000000, SMALL_OP_NS = 20000 };

uint32_t family_of_span(const struct fold *fold, const struct span *span) {
    return key_value(fold->grouper.keys, KEY_FAMILY, span_site(fold->trace, span),
                     &(struct context){0});
}

static uint32_t op_of(const struct host_judge *j, const struct span *span) {
    return span ? span_site(j->fold->trace, span)->op : 0;
}

static enum duty duty_of(const struct host_judge *j, const struct span *span) {
    return j->cursor->duties[span->site].duty;
}

static const struct span *frame_around(const struct host_judge *j, uint32_t thread,
                                       struct interval time) {
    return frames_around(&j->fold->walk->lineages.frames, thread, time);
}

static uint32_t source_of(const struct host_judge *j, const struct span *frame) {
    return frame ? site_key(j->fold->trace, span_site(j->fold->trace, frame), KEY_SOURCE) : 0;
}

static struct cost_key on_op(const struct host_judge *j, const struct stretch *stretch,
                             enum cost_kind kind, const struct span *op) {
    const struct span *frame =
        frame_around(j, stretch->thread, (struct interval){op->start, span_end(op)});
    bool is_work = kind != COST_INPUT && !j->ledger->is_on_device;
    return (struct cost_key){kind, AN_OP, op_of(j, op), .source = source_of(j, frame),
                             .family = is_work ? family_of_span(j->fold, op) : 0};
}

/* It is named by the shorter of its annotation and the user's function, unless that is the whole
 * loop. */
static struct cost_key outside_ops(const struct host_judge *j, const struct stretch *stretch,
                                   struct interval window) {
    const struct span *frame = frame_around(j, stretch->thread, stretch->time),
                      *annotation = stretch->in.annotation;
    struct cost_key key = {COST_OUTSIDE_OPS, AN_ANNOTATION, op_of(j, annotation),
                           .source = source_of(j, frame)};
    int64_t longest = annotation ? annotation->duration : window.to - window.from;
    if (frame && frame->duration < longest) {
        key.subject_kind = A_FUNCTION;
        key.subject = op_of(j, frame);
    } else if (!annotation) {
        const struct span *before, *after;
        host_cursor_neighbours(j->cursor, &before, &after);
        key.subject_kind = A_GAP_BETWEEN_OPS;
        key.subject = before && span_end(before) > window.from ? op_of(j, before) : 0;
        key.next_op = after && after->start < window.to ? op_of(j, after) : 0;
    }
    return key;
}

/* A function names a stretch if it covers most of it. Charges the long parts before and after that
 * function as its neighbours', and returns how much of `part` they are. */
static int64_t charge_neighbours(const struct host_judge *j, const struct stretch *stretch,
                                 struct cost_key key, struct interval part, uint32_t run) {
    const struct span *frame = frame_around(j, stretch->thread, stretch->time);
    const struct interval sides[] = {{stretch->time.from, frame->start},
                                     {span_end(frame), stretch->time.to}};
    int64_t charged = 0;
    for (size_t i = 0; i < ARRAY_LEN(sides); i++) {
        int64_t time = MIN(sides[i].to, part.to) - MAX(sides[i].from, part.from);
        if (time <= 0 || sides[i].to - sides[i].from < LONG_STRETCH_NS)
            continue;
        key.neighbour = op_of(j, frame_around(j, stretch->thread, sides[i]));
        if (key.neighbour == key.subject)
            continue;
        ledger_charge(j->ledger, key, run, time);
        charged += time;
    }
    return charged;
}

/* The kind of an op that is at fault by itself, and else `usual`. */
static enum cost_kind kind_of_op(const struct host_judge *j, const struct span *op,
                                 enum cost_kind usual) {
    switch (duty_of(j, op)) {
    case DUTY_GLOO: return COST_COMMUNICATION;
    case DUTY_FALLBACK: return COST_FALLBACK;
    case DUTY_SCALAR: return COST_SCALAR;
    default: return usual;
    }
}

static struct cost_key work_of_host(const struct host_judge *j, const struct stretch *stretch) {
    const struct span *op = stretch->in.op;
    bool is_small = j->cursor->duties[op->site].is_dispatched && op->duration < SMALL_OP_NS;
    if (stretch->in.copy && !is_small)
        return on_op(j, stretch, COST_COPY, stretch->in.copy);
    return on_op(j, stretch, kind_of_op(j, op, is_small ? COST_OVERHEAD : COST_HOT_OP), op);
}

static struct cost_key delay_of_device(const struct host_judge *j, const struct stretch *stretch,
                                       bool is_long) {
    const struct span *call = stretch->in.innermost, *op = stretch->in.op;
    enum duty duty = duty_of(j, call);
    if (!is_long)
        return on_op(j, stretch, kind_of_op(j, op, COST_OVERHEAD), op);
    if (duty == DUTY_TRANSFER || duty == DUTY_WAIT || duty == DUTY_RUNTIME)
        return on_op(j, stretch, duty == DUTY_TRANSFER ? COST_COPY : COST_HOST_OP, call);
    return on_op(j, stretch, kind_of_op(j, op, COST_HOST_OP), op);
}

/* Returns what is left of `time`. Had the call not blocked, the host would have been that far
 * ahead. */
static int64_t charge_sync(struct host_judge *j, int64_t now, int64_t time, uint32_t run) {
    for (; j->next_blocking < j->blocking->len &&
           span_end(j->blocking->at[j->next_blocking].span) <= now;
         j->next_blocking++)
        j->lost_lead = j->blocking->at[j->next_blocking].span->duration;
    int64_t claimed = MIN(time, j->lost_lead);
    if (claimed > 0) {
        const struct blocking_call *call = &j->blocking->at[j->next_blocking - 1];
        ledger_charge(j->ledger,
                      (struct cost_key){COST_SYNC, AN_OP, call->op, .source = call->source}, run,
                      claimed);
    }
    j->lost_lead -= claimed;
    return time - claimed;
}

static void charge_stretch(struct host_judge *j, struct stretch *stretch, struct interval part,
                           uint32_t run) {
    struct interval window = j->ledger->windows.at[run];
    stretch->time =
        (struct interval){MAX(stretch->time.from, window.from), MIN(stretch->time.to, window.to)};
    bool is_long = stretch->time.to - stretch->time.from >= LONG_STRETCH_NS;
    struct cost_key key = {COST_OVERHEAD};
    if (stretch->in.input)
        key = on_op(j, stretch, COST_INPUT, stretch->in.input);
    else if (stretch->in.op)
        key = j->ledger->is_on_device ? delay_of_device(j, stretch, is_long)
                                      : work_of_host(j, stretch);
    else if (is_long)
        key = outside_ops(j, stretch, window);
    else if (!j->ledger->is_on_device && !j->fold->trace->dispatches_ops)
        return;
    int64_t time = part.to - part.from;
    if (key.subject_kind == A_FUNCTION)
        time -= charge_neighbours(j, stretch, key, part, run);
    if (key.kind == COST_OVERHEAD && j->ledger->is_on_device)
        time = charge_sync(j, part.from, time, run);
    ledger_charge(j->ledger, key, run, time);
}

void host_charge(struct host_judge *j, struct interval time, uint32_t run) {
    for (int64_t now = time.from; j->cursor->threads.len > 0 && now < time.to;) {
        struct stretch stretch = host_cursor_at(j->cursor, now);
        struct interval part = {now, MIN(stretch.time.to, time.to)};
        charge_stretch(j, &stretch, part, run);
        now = part.to;
    }
}
