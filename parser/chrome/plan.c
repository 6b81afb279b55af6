#include "parser/chrome/plan.h"

enum { ENDING_LENGTH = sizeof(uint32_t) };

/* A hash of the bytes before the closing quote of a key. Fewer would not tell apart the many keys
 * that end in " id". */
static inline size_t ending_before(const char *quote) {
    uint32_t bytes;
    memcpy(&bytes, quote - ENDING_LENGTH, sizeof bytes);
    return bytes * GOLDEN_32 >> (32 - ENDING_BITS);
}

size_t plan_arg(struct scan_plan *plan, const char *name, enum arg_use use) {
    size_t index = 0, len = strlen(name);
    while (index < plan->arg_count && !str_is(plan->args[index], name))
        index++;
    assert(index < MAX_WANTED_ARGS);
    plan->arg_count = MAX(plan->arg_count, index + 1);
    plan->args[index] = str_of(name);
    plan->args_by_use[use] |= BIT(index);
    if (len >= ENDING_LENGTH)
        plan->args_by_ending[ending_before(name + len)] |= BIT(index);
    else /* what comes before the key could be anything */
        for (size_t i = 0; i < ARRAY_LEN(plan->args_by_ending); i++)
            plan->args_by_ending[i] |= BIT(index);
    if (strpbrk(name, "0123456789")) /* a stencil cannot tell "x1" from "x2" */
        plan->stencil_bytes = 0;
    return index;
}

void plan_number(struct scan_plan *plan, const struct number_arg *arg) {
    plan->numbers[plan_arg(plan, arg->name, ARG_NUMBER)] = arg;
}

/* The args of the plan that a member may be. If all are tried, a trace in which no two events are
 * alike takes 37% longer. */
static inline bit_set candidates_for(const struct scan_plan *plan, const struct raw_event *event,
                                     size_t member) {
    if (event->args_have_escapes)
        return BIT(plan->arg_count) - 1;
    const char *quote = json_blanks_before(event->args.object.at + event->args.colons[member]) - 1;
    return plan->args_by_ending[ending_before(quote)]; /* at least `"args":` comes before it */
}

static void want_if_among(const struct scan_plan *plan, struct raw_event *event, size_t member,
                          bit_set candidates) {
    struct str key = json_member_key(&event->args, member);
    if (!key.at)
        return;
    if (event->args_have_escapes)
        key = event_decode_key(event, key);
    while (candidates != 0) {
        unsigned index = set_take(&candidates);
        if (!str_equal(key, plan->args[index]))
            continue;
        struct str value = json_member_value(&event->args, member);
        vec_push(&event->room.wanted,
                 (struct wanted_arg){index, (uint32_t)(value.at - event->args.object.at),
                                     (uint32_t)value.len});
    }
}

void plan_find_args(const struct scan_plan *plan, struct raw_event *event) {
    event->room.wanted.len = 0;
    for (size_t i = 0; i < event->args.count; i++) {
        bit_set candidates = candidates_for(plan, event, i);
        if (candidates != 0)
            want_if_among(plan, event, i, candidates);
    }
    event->wanted = event->room.wanted.at;
    event->wanted_count = event->room.wanted.len;
}
