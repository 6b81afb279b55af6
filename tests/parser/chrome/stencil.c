/* What is remembered may decide only the speed: an event must be found as a new scanner finds it.
 */
#include "parser/chrome/stencil.h"

#include "base/intern.h"
#include "parser/chrome/plan.h"
#include "parser/io/chunks.h"
#include "tests/unit.h"

enum { ROOM = 1 << 20 };

static const char *const originals[] = {
    "{\"ph\":\"X\",\"cat\":\"op\",\"name\":\"mm\",\"pid\":31,\"tid\":32,\"ts\":17.125,\"dur\":8}",
    "{\n  \"ph\": \"f\", \"id\": 407, \"pid\": 0, \"tid\": 7, \"ts\": 1700000,\n  \"bp\": \"e\"\n}",
    "{\"args\" :{\"k\":[1, {\"size\":2}], \"size\" : 30},\"name\" :\"a\\u00e9\",\"ph\" :\"B\"}",
    "{\"ph\":\"b\",\"id3\":{\"local\":1},\"\\u0075s\":10,\"name\":\"a long enough name\"}",
    "{\"ph\":\"X\",\"args\":{\"\\u0074ize\":10},\"name\":\"a long enough name\"}",
};

struct scanner {
    struct scan_plan plan;
    struct stencils stencils;
    struct raw_event event;
};

static struct scanner *new_scanner(void) {
    struct scanner *r = mem_alloc(1, sizeof *r);
    plan_arg(&r->plan, "size", ARG_TEXT);
    return r;
}

static void forget(struct scanner *r) {
    stencils_free(&r->stencils);
    event_free(&r->event);
    r->event = (struct raw_event){0};
}

static void free_scanner(struct scanner *r) {
    forget(r);
    free(r);
}

static struct buf padded(const char *event) {
    struct buf text = {0};
    buf_puts(&text, event);
    buf_repeat(&text, '\0', WINDOW_PADDING);
    text.len -= WINDOW_PADDING;
    return text;
}

/* The length of a clean event, or else 0. */
static size_t scan(struct scanner *r, struct str text) {
    struct json_cursor c = {text.at, str_end(text), json_best_skipper()};
    if (event_scan(&c, &r->event) != JSON_OK || c.repaired)
        return 0;
    plan_find_args(&r->plan, &r->event);
    return (size_t)(c.at - text.at);
}

static void remember(struct scanner *r, size_t room, struct str text) {
    ck_assert_uint_eq(scan(r, text), text.len);
    stencils_add(&r->stencils, room, text, &r->event);
}

static bool are_same(const struct raw_event *a, const struct raw_event *b) {
    if (a->found != b->found || a->args.count != b->args.count ||
        a->wanted_count != b->wanted_count)
        return false;
    bool same = true;
    for (enum field field = 0; field < FIELD_EVENTS; field++) {
        struct str of_a = event_field(a, field), of_b = event_field(b, field);
        same &= of_a.at == of_b.at && of_a.len == of_b.len;
    }
    for (size_t i = 0; i < a->args.count; i++)
        same &= a->args.object.at + a->args.colons[i] == b->args.object.at + b->args.colons[i];
    for (size_t i = 0; i < a->wanted_count; i++)
        same &= str_equal(BYTES_OF(a->wanted[i]), BYTES_OF(b->wanted[i]));
    return same;
}

static bool memory_changes_nothing(struct scanner *used, struct scanner *fresh, struct str text) {
    forget(fresh);
    size_t expected = scan(fresh, text),
           found = stencils_apply(&used->stencils, text, &used->event);
    if (found == 0)
        found = scan(used, text);
    return found == expected && (found == 0 || are_same(&used->event, &fresh->event));
}

START_TEST(any_byte_may_differ_from_the_stencil) {
    struct scanner *used = new_scanner(), *fresh = new_scanner();
    struct buf text = padded(originals[_i]);
    remember(used, ROOM, buf_str(&text));
    for (size_t place = 1; place < text.len; place++) {
        for (int byte = 0; byte < 256; byte++) {
            text.at[place] = (char)byte;
            if (!memory_changes_nothing(used, fresh, buf_str(&text)))
                ck_abort_msg("byte %d in place %zu is misread", byte, place);
        }
        text.at[place] = originals[_i][place];
    }
    vec_free(&text);
    free_scanner(used);
    free_scanner(fresh);
}
END_TEST

START_TEST(the_text_may_end_within_a_stencil) {
    struct scanner *used = new_scanner(), *fresh = new_scanner();
    struct buf text = padded(originals[_i]);
    remember(used, ROOM, buf_str(&text));
    for (size_t len = text.len; len > 0; len--) {
        text.at[len] = '\0';
        ck_assert(memory_changes_nothing(used, fresh, (struct str){text.at, len}));
    }
    vec_free(&text);
    free_scanner(used);
    free_scanner(fresh);
}
END_TEST

/* Else the tests above would compare two scanners that both do without. */
START_TEST(a_stencil_fits_other_digits) {
    struct scanner *r = new_scanner();
    struct buf first = padded("{\"ph\":\"X\",\"ts\":10.5,\"args\":{\"size\":[1, 23]}}"),
               second = padded("{\"ph\":\"X\",\"ts\":97.0,\"args\":{\"size\":[4, 56]}},");
    remember(r, ROOM, buf_str(&first));
    ck_assert_uint_eq(stencils_apply(&r->stencils, buf_str(&second), &r->event), first.len);
    ck_assert_text_eq(event_field(&r->event, FIELD_TS), "97.0");
    ck_assert_uint_eq(r->event.wanted_count, 1);
    ck_assert_text_eq(event_wanted_value(&r->event, 0), "[4, 56]");
    vec_free(&first);
    vec_free(&second);
    free_scanner(r);
}
END_TEST

START_TEST(full_stencils_make_way_for_what_comes_later) {
    struct scanner *r = new_scanner();
    struct buf early = padded(originals[0]), late = padded(originals[1]);
    remember(r, 1, buf_str(&early));
    size_t misses = 0;
    for (; misses < 100000 && stencils_apply(&r->stencils, buf_str(&late), &r->event) == 0;
         misses++)
        if (scan(r, buf_str(&late)) > 0)
            stencils_add(&r->stencils, 1, buf_str(&late), &r->event);
    ck_assert_uint_gt(misses, 1000);
    ck_assert_uint_lt(misses, 100000);
    ck_assert_uint_eq(stencils_apply(&r->stencils, buf_str(&early), &r->event), 0);
    vec_free(&early);
    vec_free(&late);
    free_scanner(r);
}
END_TEST

void add_stencil_tests(TCase *tests) {
    if (!json_has_vectors())
        return;
    tcase_add_loop_test(tests, any_byte_may_differ_from_the_stencil, 0, ARRAY_LEN(originals));
    tcase_add_loop_test(tests, the_text_may_end_within_a_stencil, 0, ARRAY_LEN(originals));
    tcase_add_test(tests, a_stencil_fits_other_digits);
    tcase_add_test(tests, full_stencils_make_way_for_what_comes_later);
}
