/* Self time, parents and runs, against their definitions applied by brute force. */
#include <stdio.h>

#include "tests/unit.h"

enum { SPANS = 40, TIME = 120, THREADS = 2 };

struct call {
    int start, end, thread;
    bool matches_marker, marks_run;
};

static bool comes_before(const struct call *a, const struct call *b) {
    return a->start != b->start ? a->start < b->start : a->end != b->end ? a->end > b->end : a < b;
}

/* The last of those that cover `time`, reach `until` and come before `limit`; -1 matches any
 * thread. */
static const struct call *last_covering(const struct call *calls, int thread, int time, int until,
                                        const struct call *limit, bool only_markers) {
    const struct call *best = NULL;
    for (const struct call *c = calls; c < calls + SPANS; c++)
        if ((thread < 0 || c->thread == thread) && (c->marks_run || !only_markers) &&
            c->start <= time && time < c->end && c->end >= until &&
            (!limit || comes_before(c, limit)) && (!best || comes_before(best, c)))
            best = c;
    return best;
}

static bool is_outermost_marker(const struct call *calls, const struct call *c) {
    for (const struct call *m = calls; m < calls + SPANS; m++)
        if (m->matches_marker && m->thread == c->thread && comes_before(m, c) &&
            c->start < m->end && c->end <= m->end)
            return false;
    return c->matches_marker;
}

static const char *name_of(const struct call *calls, const struct call *c, char name[static 8]) {
    snprintf(name, 8, "%c%u", c->matches_marker ? 'm' : 's', (unsigned)(c - calls) % SPANS);
    return name;
}

static void expect_row(const json_t *report, const struct call *calls, const struct call *c) {
    char name[8], other[8];
    name_of(calls, c, name);
    json_int_t self = 0, run = 0;
    for (int time = c->start; time < c->end; time++)
        self += last_covering(calls, c->thread, time, 0, NULL, false) == c ? 1000 : 0;
    ck_assert_int_eq(json_integer_value(field_of_op(report, name, "self_ns")), self);

    const struct call *parent = last_covering(calls, c->thread, c->start, c->end, c, false);
    ck_assert_pstr_eq(json_string_value(field_of_op(report, name, "parent")),
                      parent ? name_of(calls, parent, other) : NULL);

    const struct call *marker = last_covering(calls, c->thread, c->start, 0, NULL, true);
    if (!marker)
        marker = last_covering(calls, -1, c->start, 0, NULL, true);
    for (const struct call *m = calls; marker && m < calls + SPANS; m++)
        run += m->marks_run && (m == marker || comes_before(m, marker));
    ck_assert_int_eq(json_integer_value(field_of_op(report, name, "run")), run);
}

START_TEST(self_times_add_up_to_busy_time) {
    uint64_t seed = (uint64_t)_i;
    struct call calls[SPANS];
    struct buf text = {0};
    for (struct call *c = calls; c < calls + SPANS; c++) {
        char name[8];
        c->start = (int)random_below(&seed, TIME / 2);
        c->end = c->start + (int)random_below(&seed, _i % 2 ? TIME / 2 : 5);
        c->thread = (int)random_below(&seed, THREADS);
        c->matches_marker = random_below(&seed, 5) == 0;
        bool is_pair = random_below(&seed, 2);
        name_of(calls, c, name);
        buf_printf(&text, "{\"ph\":\"%c\",\"name\":\"%s\",\"tid\":%d,\"ts\":%d,\"dur\":%d}\n",
                   is_pair ? 'B' : 'X', name, c->thread, c->start, c->end - c->start);
        if (is_pair)
            buf_printf(&text, "{\"ph\":\"E\",\"name\":\"%s\",\"tid\":%d,\"ts\":%d}\n", name,
                       c->thread, c->end);
    }
    for (struct call *c = calls; c < calls + SPANS; c++)
        c->marks_run = is_outermost_marker(calls, c);
    json_t *report = report_on(buf_str(&text), WORDS("--by=op,parent,run", "--run-marker=^m"));
    for (const struct call *c = calls; c < calls + SPANS; c++)
        expect_row(report, calls, c);

    json_int_t busy = 0, threads_busy = 0;
    for (int time = 0; time < TIME; time++)
        for (int thread = -1; thread < THREADS; thread++)
            *(thread < 0 ? &busy : &threads_busy) +=
                last_covering(calls, thread, time, 0, NULL, false) ? 1000 : 0;
    const json_t *table = json_array_get(json_object_get(report, "tables"), 0);
    ck_assert_int_eq(json_integer_value(json_object_get(table, "self_ns")), threads_busy);
    ck_assert_int_eq(json_integer_value(json_object_get(table, "busy_ns")), busy);
    json_decref(report);
    vec_free(&text);
}
END_TEST

void add_nesting_tests(TCase *tests) {
    tcase_add_loop_test(tests, self_times_add_up_to_busy_time, 0, 30);
}
