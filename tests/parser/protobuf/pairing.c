#include "parser/protobuf/perfetto/pairing.h"

#include "tests/unit.h"

enum record_kind { BEGIN, END, OTHER_END, WHOLE, LOSS };

/* A trace whose sites are the kinds of record, but for LOSS. */
static void start_trace(struct trace *trace, const struct request *request, struct error *err) {
    trace_init(trace, "lane", request, err);
    vec_push(&trace->sites, (struct site){.role = ROLE_PUSH});
    vec_push(&trace->sites, (struct site){.role = ROLE_POP});
    vec_push(&trace->sites, (struct site){.role = ROLE_POP});
    vec_push(&trace->sites, (struct site){.role = ROLE_SPAN});
}

/* Many share their time, and some come late. */
static span_list random_records(uint64_t *seed) {
    span_list records = {0};
    uint64_t count = 1 + random_below(seed, 30);
    int64_t now = -2;
    for (uint64_t i = 0; i < count; i++) {
        now += (int64_t)random_below(seed, 3);
        int64_t delay = random_below(seed, 8) == 0 ? (int64_t)random_below(seed, 12) : 0;
        uint64_t kind = random_below(seed, random_below(seed, 5) == 0 ? LOSS + 1 : END + 1);
        vec_push(&records, (struct span){now - delay, 0, 2 * i, (uint32_t)kind});
    }
    return records;
}

static span_list pair_as_they_come(struct matcher *matcher, const span_list *records) {
    struct pairing pairing = {0};
    vec_each (record, records)
        switch (record->site) {
        case BEGIN: pairing_add_begin(&pairing, *record); break;
        case END: pairing_add_end(&pairing, *record); break;
        case LOSS: pairing_add_loss(&pairing, *record); break;
        default: pairing_add_other(&pairing, *record);
        }
    return pairing_finish(&pairing, matcher);
}

static span_list pair_at_the_end(struct matcher *matcher, const span_list *records) {
    span_list spans = {0}, losses = {0};
    vec_each (record, records) {
        span_list *list = record->site == LOSS ? &losses : &spans;
        vec_push(list, *record);
    }
    if (!matcher->file_order)
        spans_sort(&losses);
    matcher->losses = losses;
    match_stack(matcher, &spans, 0);
    vec_free(&losses);
    return spans;
}

/* The sorted spans and the counts of the warnings, as text. The caller frees it. */
static char *outcome_of(span_list (*pair)(struct matcher *, const span_list *),
                        const span_list *records, bool file_order) {
    struct trace trace;
    struct request request = {0};
    struct error err = {0};
    start_trace(&trace, &request, &err);
    struct matcher matcher = {.trace = &trace, .file_order = file_order};
    span_list spans = pair(&matcher, records);
    spans_sort(&spans);
    struct buf text = {0};
    vec_each (span, &spans)
        buf_printf(&text, "%d: %d+%d, ", (int)span->place, (int)span->start, (int)span->duration);
    for (enum warning_kind kind = 0; kind < WARN_COUNT; kind++)
        buf_printf(&text, "%d ", (int)trace.warnings.of[kind].count);
    vec_free(&spans);
    matcher_free(&matcher);
    trace_free(&trace);
    return buf_detach(&text);
}

START_TEST(pairing_early_gives_what_the_matcher_does) {
    uint64_t seed = 3;
    for (int round = 0; round < 20000; round++) {
        span_list records = random_records(&seed);
        char *early = outcome_of(pair_as_they_come, &records, _i);
        char *late = outcome_of(pair_at_the_end, &records, _i);
        ck_assert_str_eq(early, late);
        free(early);
        free(late);
        vec_free(&records);
    }
}
END_TEST

START_TEST(only_open_begins_wait) {
    struct pairing pairing = {0};
    pairing_add_begin(&pairing, (struct span){.start = 1});
    pairing_add_begin(&pairing, (struct span){.start = 2});
    pairing_add_end(&pairing, (struct span){.start = 5});
    ck_assert_uint_eq(pairing.waiting.len, 1);
    ck_assert_uint_eq(pairing.finished.len, 1);
    ck_assert_int_eq(pairing.finished.at->duration, 3);
    pairing_free(&pairing);
}
END_TEST

void add_pairing_tests(TCase *tests) {
    tcase_add_loop_test(tests, pairing_early_gives_what_the_matcher_does, 0, 2);
    tcase_add_test(tests, only_open_begins_wait);
}
