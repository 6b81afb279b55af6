/* The scanner against jansson, on generated documents. */
#include "parser/json/scan.h"
#include "parser/json/blocks.h"
#include "tests/unit.h"

static json_t *random_string(uint64_t *seed) {
    static const char *const pieces[] = {
        "a",  "conv2d", "\"",     "\\",         "\\\\", "{",
        "}",  "[",      "]",      ": ",         ",",    "\n",
        "\t", "/",      "\u00e9", "\U0001F600", "\x01", "{\"ph\":\"X\",\"ts\":1,\"dur\":9}"};
    struct buf text = {0};
    buf_putc(&text, 'n');
    for (uint64_t n = random_below(seed, 9); n > 0; n--)
        buf_puts(&text, pieces[random_below(seed, ARRAY_LEN(pieces))]);
    json_t *string = json_stringn(text.at, text.len);
    vec_free(&text);
    return string;
}

static json_t *random_value(uint64_t *seed, int depth) {
    static const char *const keys[] = {"k", "name", "ph", "ts", "x\"k", "kk", "op_name"};
    uint64_t kind = random_below(seed, depth > 3 ? 4 : 6);
    if (kind < 2)
        return random_string(seed);
    if (kind < 4)
        return kind == 2 ? json_integer((json_int_t)random_below(seed, 1000)) : json_true();
    json_t *value = kind == 4 ? json_array() : json_object();
    for (uint64_t n = random_below(seed, 5); n > 0; n--) {
        json_t *item = random_value(seed, depth + 1);
        if (kind == 4)
            json_array_append_new(value, item);
        else
            json_object_set_new(value, keys[random_below(seed, ARRAY_LEN(keys))], item);
    }
    return value;
}

static json_t *random_event(uint64_t *seed, json_int_t start) {
    json_t *event = json_object(), *args = json_object();
    json_object_set_new(args, "x\"k", random_value(seed, 1));
    if (random_below(seed, 4) > 0)
        json_object_set_new(args, "k", random_string(seed));
    json_object_set_new(args, "kk", random_value(seed, 1));
    const char *keys[] = {"ph", "name", "ts", "dur", "args", "stack"};
    json_t *values[] = {json_string("X"),
                        random_string(seed),
                        json_integer(start),
                        json_integer((json_int_t)random_below(seed, 100)),
                        args,
                        random_value(seed, 1)};
    for (size_t i = 0, first = random_below(seed, ARRAY_LEN(keys)); i < ARRAY_LEN(keys); i++)
        json_object_set_new(event, keys[(first + i) % ARRAY_LEN(keys)],
                            values[(first + i) % ARRAY_LEN(keys)]);
    return event;
}

/* Adds to the time of a name and an arg, in an object that has one member for each pair. */
static void add_time(json_t *times, json_t *name, json_t *arg, json_int_t nanoseconds) {
    struct buf key = {0};
    tree_add_json(&key, name, 0);
    tree_add_json(&key, arg ? arg : json_null(), 0);
    nanoseconds += json_integer_value(json_object_get(times, buf_cstr(&key)));
    json_object_set_new(times, key.at, json_integer(nanoseconds));
    vec_free(&key);
}

START_TEST(the_scanner_agrees_with_jansson) {
    static const size_t layouts[] = {JSON_COMPACT, JSON_INDENT(4) | JSON_ENSURE_ASCII,
                                     JSON_SORT_KEYS | JSON_ESCAPE_SLASH, JSON_INDENT(31)};
    uint64_t seed = (uint64_t)_i;
    json_t *events = json_array(), *expected = json_object(), *found = json_object();
    for (json_int_t i = 0; i < 300; i++) {
        json_t *event = random_event(&seed, 100 * i);
        add_time(expected, json_object_get(event, "name"),
                 json_object_get(json_object_get(event, "args"), "k"),
                 1000 * json_integer_value(json_object_get(event, "dur")));
        json_array_append_new(events, event);
    }
    json_t *trace = json_pack("{s{so} so so}", "before", "traceEvents", random_value(&seed, 0),
                              "traceEvents", events, "zebra", random_value(&seed, 0));
    struct buf text = {0};
    tree_add_json(&text, trace, layouts[(size_t)_i % ARRAY_LEN(layouts)]);

    struct read_tuning tuning = {3, 200 + random_below(&seed, 3000), .portable = _i / 4 % 2};
    char *output = run_on(buf_str(&text),
                          WORDS("--by=op,arg.k", "--format=json", "--input-format=chrome"), tuning);
    json_t *report = tree_parse(str_of(output), NULL), *row;
    size_t index;
    json_array_foreach (first_rows(report), index, row)
        add_time(found, json_object_get(row, "op"), json_object_get(row, "arg.k"),
                 json_integer_value(json_object_get(row, "total_ns")));
    ck_assert_msg(json_equal(found, expected), "%.300s", output);
    ck_assert_uint_eq(json_array_size(json_object_get(report, "warnings")), 0);
    json_decref(trace);
    json_decref(expected);
    json_decref(found);
    json_decref(report);
    free(output);
    vec_free(&text);
}
END_TEST

JSON_VECTOR static struct json_block classify_with_vectors(const char *bytes) {
    return json_classify_vector(bytes);
}

START_TEST(the_classifiers_agree_on_any_bytes) {
    uint64_t seed = 1;
    for (int round = 0; round < 5000; round++) {
        char bytes[64];
        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = (char)random_below(&seed, 256);
        struct json_block portable = json_classify_portable(bytes),
                          vector = classify_with_vectors(bytes);
        ck_assert_mem_eq(&portable, &vector, sizeof portable);
    }
}
END_TEST

START_TEST(a_string_stops_at_a_quote_a_backslash_or_a_control) {
    for (int byte = 0; byte < 256; byte++)
        for (size_t place = 0; place < 40; place++) {
            char text[64] = {0};
            memset(text, 'a', 40);
            text[place] = (char)byte;
            bool stops = byte == '"' || byte == '\\' || byte < ' ';
            ck_assert_ptr_eq(json_find_string_stop(text), text + (stops ? place : 40));
        }
}
END_TEST

void add_scan_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_scanner_agrees_with_jansson, 0, 16);
    if (json_has_vectors())
        tcase_add_test(tests, the_classifiers_agree_on_any_bytes);
    tcase_add_test(tests, a_string_stops_at_a_quote_a_backslash_or_a_control);
}
