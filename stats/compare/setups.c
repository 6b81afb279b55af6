#include "stats/compare/setups.h"

#include <inttypes.h>

const char *const side_titles[SIDE_COUNT] = {[SIDE_BASE] = "BASE", [SIDE_NEW] = "NEW"};

static int by_text(const void *a, const void *b) {
    return str_compare(*(const struct str *)a, *(const struct str *)b);
}

/* The distinct values that a side has for one fact, in order. */
static void list_values(struct buf *out, const struct tally *side, struct str name) {
    VEC(struct str) values = {0};
    vec_each (origin, &side->origins)
        vec_each (fact, &origin->facts)
            if (fact->kind == FACT_SETUP && str_is(name, fact->name))
                vec_push(&values, str_of(fact->value));
    vec_sort(&values, by_text);
    out->len = 0;
    for (size_t i = 0; i < values.len; i++)
        if (i == 0 || !str_equal(values.at[i], values.at[i - 1]))
            buf_list(out, values.at[i]);
    if (values.len == 0 && str_is(name, FILTER_FACT))
        buf_puts(out, "nothing");
    vec_free(&values);
}

static void compare_facts(struct warnings *warnings, const struct tally *sides) {
    struct interner names = {0};
    intern(&names, str_of(FILTER_FACT));
    vec_each (origin, &sides[SIDE_BASE].origins)
        vec_each (fact, &origin->facts)
            intern(&names, str_of(fact->name));
    struct buf before = {0}, after = {0};
    vec_each (name, &names.strings) {
        list_values(&before, &sides[SIDE_BASE], *name);
        list_values(&after, &sides[SIDE_NEW], *name);
        if (before.len > 0 && after.len > 0 && !str_equal(buf_str(&before), buf_str(&after)))
            warn(warnings, WARN_DIFFERENT_SETUP, "%s: '%s' in BASE, but '%s' in NEW", name->at,
                 buf_cstr(&before), buf_cstr(&after));
    }
    vec_free(&before);
    vec_free(&after);
    intern_free(&names);
}

static uint32_t longest_warmup(const struct tally *side) {
    uint32_t warmup = 0;
    vec_each (origin, &side->origins)
        warmup = MAX(warmup, origin->warmup);
    return warmup;
}

static void compare_warmups(struct warnings *warnings, const struct tally *sides) {
    uint32_t before = longest_warmup(&sides[SIDE_BASE]), after = longest_warmup(&sides[SIDE_NEW]);
    if (before != after)
        warn(warnings, WARN_DIFFERENT_SETUP,
             "warm-up: %" PRIu32 " in BASE, but %" PRIu32 " in NEW; give -w %" PRIu32, before,
             after, MAX(before, after));
}

static void warn_of_old_keys(struct warnings *warnings, const struct tally *side,
                             const struct query *query) {
    vec_each (origin, &side->origins) {
        bit_set stale = origin->saved.stale_keys & query_keys(query);
        if (stale == 0)
            continue;
        warn(warnings, WARN_DIFFERENT_SETUP,
             "%s was saved by an earlier release, whose '%s' follows other rules; save it again",
             origin->saved.report, key_info(set_take(&stale))->name);
        return;
    }
}

void warn_of_setups(struct warnings *warnings, const struct tally sides[static SIDE_COUNT],
                    const struct query *query) {
    compare_facts(warnings, sides);
    compare_warmups(warnings, sides);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        warn_of_old_keys(warnings, &sides[side], query);
}
