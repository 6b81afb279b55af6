#include "base/decimal.h"

#include "tests/unit.h"

static const struct {
    const char *text;
    enum scale scale;
    enum decimal_status status;
    int64_t value;
} cases[] = {
    {"1712195495406752.797", SCALE_US, DECIMAL_OK, INT64_C(1712195495406752797)},
    {"208.70099999999999", SCALE_US, DECIMAL_OK, 208701},
    {"9.9999999999999995e-07", SCALE_US, DECIMAL_OK, 0},
    {"1.0005", SCALE_US, DECIMAL_OK, 1001},
    {"-1.0005", SCALE_US, DECIMAL_OK, -1001},
    {"1.00049999", SCALE_US, DECIMAL_OK, 1000},
    {"1.5E1", SCALE_US, DECIMAL_OK, 15000},
    {"7.0345e-05", SCALE_S, DECIMAL_OK, 70345},
    {".5", SCALE_NS, DECIMAL_OK, 1},
    {"5.", SCALE_MS, DECIMAL_OK, 5000000},
    {"0e99999999999999999999", SCALE_S, DECIMAL_OK, 0},
    {"000000000000000000000000012", SCALE_NS, DECIMAL_OK, 12},
    {"4611686018427387903", SCALE_NS, DECIMAL_OK, DECIMAL_LIMIT - 1},
    {"4611686018427387904", SCALE_NS, DECIMAL_TOO_LARGE},
    {"18446744073709551617", SCALE_NS, DECIMAL_TOO_LARGE},
    {"1552381200123470000", SCALE_US, DECIMAL_TOO_LARGE},
    {"1e400", SCALE_NS, DECIMAL_TOO_LARGE},
    {"", SCALE_NS, DECIMAL_MALFORMED},
    {"-", SCALE_NS, DECIMAL_MALFORMED},
    {"1e", SCALE_NS, DECIMAL_MALFORMED},
    {"1.2.3", SCALE_US, DECIMAL_MALFORMED},
    {"12\xb5", SCALE_NS, DECIMAL_MALFORMED},
    {"NaN", SCALE_NS, DECIMAL_MALFORMED},
};

START_TEST(both_parsers_are_exact) {
    char padded[64] = {0};
    struct str text = {padded, strlen(cases[_i].text)};
    memcpy(padded, cases[_i].text, text.len);
    int64_t plain = 0, quick = 0;
    ck_assert_int_eq(decimal_parse(text, (int)cases[_i].scale, &plain), cases[_i].status);
    ck_assert_int_eq(decimal_parse_padded(text, cases[_i].scale, &quick), cases[_i].status);
    ck_assert(cases[_i].status != DECIMAL_OK || (plain == cases[_i].value && quick == plain));
}
END_TEST

START_TEST(durations_need_a_unit) {
    int64_t value;
    ck_assert(duration_parse(str_of("1.5s"), &value) && value == 1500000000);
    ck_assert(duration_parse(str_of("20 \u00b5s"), &value) && value == 20000);
    ck_assert(duration_parse(str_of("0"), &value) && value == 0);
    ck_assert(!duration_parse(str_of("20"), &value));
    ck_assert(!duration_parse(str_of("ms"), &value));
}
END_TEST

void add_decimal_tests(TCase *tests) {
    tcase_add_loop_test(tests, both_parsers_are_exact, 0, ARRAY_LEN(cases));
    tcase_add_test(tests, durations_need_a_unit);
}
