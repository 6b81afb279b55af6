/* Stencils may decide only the speed: a scanner that has some must find what a new one finds. */
#include <stdio.h>

#include "parser/chrome/event.h"
#include "parser/io/chunks.h"
#include "tests/unit.h"

static const char *const originals[] = {
    "{\"ph\":\"X\",\"cat\":\"op\",\"name\":\"mm\",\"pid\":31,\"tid\":32,\"ts\":17.125,\"dur\":8}",
    "{\n  \"ph\": \"f\", \"id\": 407, \"pid\": 0, \"tid\": 7, \"ts\": 1700000,\n  \"bp\": \"e\"\n}",
    "{\"args\" :{\"k\":1},\"name\" :\"a\",\"tid\" :5,\"ph\" :\"B\",\"ts\" :10}",
};

struct scanned {
    enum json_status status;
    struct json_cursor cursor;
};

static struct scanned scan(struct raw_event *event, struct str text) {
    struct json_cursor cursor = {text.at, str_end(text), json_best_skipper()};
    enum json_status status = event_scan(&cursor, event);
    return (struct scanned){status, cursor};
}

/* Blanks follow the event, since no stencil is made near the end of the text. */
static struct buf with_room(const char *event) {
    struct buf text = {0};
    buf_puts(&text, event);
    buf_repeat(&text, ' ', STENCIL_SIZE);
    buf_repeat(&text, '\0', WINDOW_PADDING);
    text.len -= WINDOW_PADDING;
    return text;
}

static bool have_same_fields(const struct raw_event *a, const struct raw_event *b) {
    bool are_same = a->found == b->found;
    for (enum field field = 0; field < FIELD_EVENTS; field++) {
        struct str of_a = event_field(a, field), of_b = event_field(b, field);
        are_same &= of_a.at == of_b.at && of_a.len == of_b.len;
    }
    return are_same;
}

/* Whether a scanner that has just seen `original` reads `text` as a new one does. */
static bool stencils_change_nothing(struct str original, struct str text) {
    static struct raw_event used, fresh;
    used.stencils.usage = fresh.stencils.usage = (struct stencil_usage){0};
    scan(&used, original);
    scan(&used, original);
    struct scanned found = scan(&used, text), expected = scan(&fresh, text);
    if (found.status != JSON_OK || expected.status != JSON_OK)
        return found.status == expected.status;
    return found.cursor.at == expected.cursor.at &&
           found.cursor.repaired == expected.cursor.repaired && have_same_fields(&used, &fresh);
}

START_TEST(any_byte_may_differ_from_the_stencil) {
    struct buf original = with_room(originals[_i]), text = with_room(originals[_i]);
    for (size_t place = 1; place < strlen(originals[_i]); place++) {
        for (int byte = 0; byte < 256; byte++) {
            text.at[place] = (char)byte;
            if (!stencils_change_nothing(buf_str(&original), buf_str(&text)))
                ck_abort_msg("byte %d in place %zu is misread", byte, place);
        }
        text.at[place] = original.at[place];
    }
    vec_free(&original);
    vec_free(&text);
}
END_TEST

START_TEST(the_text_may_end_within_a_stencil) {
    struct buf original = with_room(originals[_i]), text = with_room(originals[_i]);
    for (size_t len = strlen(originals[_i]); len > 0; len--) {
        memset(text.at + len, 0, text.len - len);
        ck_assert(stencils_change_nothing(buf_str(&original), (struct str){text.at, len}));
    }
    vec_free(&original);
    vec_free(&text);
}
END_TEST

START_TEST(steady_values_may_change_their_length) {
    static struct raw_event event;
    uint64_t seed = 1;
    for (int round = 0; round < 3 * STENCIL_LIFETIME; round++) {
        char tid[16], ts[16], line[64];
        snprintf(tid, sizeof tid, "%d", 1 << random_below(&seed, 30));
        snprintf(ts, sizeof ts, "%d.5", 1 << random_below(&seed, 30));
        snprintf(line, sizeof line, "{\"tid\":%s,\"ts\":%s,\"dur\":1}", tid, ts);
        struct buf text = with_room(line);
        ck_assert_int_eq(scan(&event, buf_str(&text)).status, JSON_OK);
        ck_assert_text_eq(event_field(&event, FIELD_TID), tid);
        ck_assert_text_eq(event_field(&event, FIELD_TS), ts);
        vec_free(&text);
    }
}
END_TEST

/* Else the tests above would compare two scanners that both do without. */
START_TEST(a_stencil_fits_other_digits_and_letters) {
    static struct raw_event event;
    struct buf first = with_room("{\"ph\":\"X\",\"ts\":10.5,\"dur\":1}"),
               second = with_room("{\"ph\":\"B\",\"ts\":97.0,\"dur\":1}");
    scan(&event, buf_str(&first));
    const struct stencil *stencil = stencils_search(&event.stencils, FIELD_NONE, second.at);
    ck_assert_ptr_nonnull(stencil);
    ck_assert_int_eq(stencil->stretch.next, FIELD_DUR);
    vec_free(&first);
    vec_free(&second);
}
END_TEST

void add_stencil_tests(TCase *tests) {
    tcase_add_loop_test(tests, any_byte_may_differ_from_the_stencil, 0, ARRAY_LEN(originals));
    tcase_add_loop_test(tests, the_text_may_end_within_a_stencil, 0, ARRAY_LEN(originals));
    tcase_add_test(tests, steady_values_may_change_their_length);
    tcase_add_test(tests, a_stencil_fits_other_digits_and_letters);
}
