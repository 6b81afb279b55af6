#include "base/decimal.h"

#include "base/memory.h"

const int64_t powers_of_ten[] = {1,      10,      100,      1000,      10000,
                                 100000, 1000000, 10000000, 100000000, 1000000000};

static bool take_sign(struct str *text) {
    return !str_strip_prefix(text, "+") && str_strip_prefix(text, "-");
}

static bool take_exponent(struct str *text, int64_t *exponent) {
    *exponent = 0;
    if (!str_strip_prefix(text, "e") && !str_strip_prefix(text, "E"))
        return true;
    bool negative = take_sign(text);
    struct str digits = str_take_digits(text);
    for (size_t i = 0; i < digits.len && *exponent < INT32_MAX; i++)
        *exponent = *exponent * 10 + (digits.at[i] - '0');
    if (negative)
        *exponent = -*exponent;
    return digits.len > 0;
}

static int digit_at(struct str whole, struct str fraction, size_t index) {
    if (index < whole.len)
        return whole.at[index] - '0';
    return index - whole.len < fraction.len ? fraction.at[index - whole.len] - '0' : 0;
}

enum decimal_status decimal_parse(struct str text, int scale, int64_t *out) {
    bool negative = take_sign(&text);
    struct str whole = str_take_digits(&text);
    struct str fraction = str_strip_prefix(&text, ".") ? str_take_digits(&text) : STR_NULL;
    size_t digits = whole.len + fraction.len;
    int64_t exponent, value = 0;
    if (digits == 0 || !take_exponent(&text, &exponent) || text.len > 0)
        return DECIMAL_MALFORMED;

    int64_t point = (int64_t)whole.len + exponent + scale;
    for (size_t i = 0; (int64_t)i < point && (i < digits || value > 0); i++) {
        if (value > DECIMAL_LIMIT / 10)
            return DECIMAL_TOO_LARGE;
        value = value * 10 + digit_at(whole, fraction, i);
    }
    if (point >= 0 && digit_at(whole, fraction, (size_t)point) >= 5)
        value++;
    *out = negative ? -value : value;
    return value < DECIMAL_LIMIT ? DECIMAL_OK : DECIMAL_TOO_LARGE;
}

bool decimal_count(struct str text, int64_t *out) {
    struct str digits = str_take_digits(&text);
    return text.len == 0 && decimal_read(digits, 0, out);
}

static const struct {
    const char *name;
    enum scale scale;
} units[] = {{"ns", SCALE_NS}, {"us", SCALE_US},      {"ms", SCALE_MS},
             {"s", SCALE_S},   {"\u00b5s", SCALE_US}, {"\u03bcs", SCALE_US}};

bool scale_from_unit(struct str unit, enum scale *out) {
    for (size_t i = 0; i < ARRAY_LEN(units); i++)
        if (str_is(unit, units[i].name)) {
            *out = units[i].scale;
            return true;
        }
    return false;
}

const char *scale_unit(enum scale scale) {
    return units[scale / 3].name;
}

int64_t scale_factor(enum scale scale) {
    return powers_of_ten[scale];
}

bool duration_parse(struct str text, int64_t *out) {
    struct str number = text;
    while (number.len > 0 && !is_digit(number.at[number.len - 1]))
        number.len--;
    enum scale scale = SCALE_NS;
    return (str_is(text, "0") || scale_from_unit(str_trim(str_drop(text, number.len)), &scale)) &&
           decimal_read(number, (int)scale, out);
}
