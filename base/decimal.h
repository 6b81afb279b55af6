/* Decimal text to integers, exactly. A double would lose nanoseconds after 102 days. */
#pragma once

#include <stdint.h>

#include "base/memory.h"
#include "base/str.h"
#include "base/word.h"

/* Results lie strictly within this either side of zero, so the sum of two cannot overflow. */
#define DECIMAL_LIMIT (INT64_C(1) << 62)

/* The power of ten that turns a unit of time into nanoseconds. */
enum scale { SCALE_NS = 0, SCALE_US = 3, SCALE_MS = 6, SCALE_S = 9 };

enum decimal_status { DECIMAL_OK, DECIMAL_MALFORMED, DECIMAL_TOO_LARGE };

/* All of `text` (sign, digits, fraction, exponent) times 10^scale, to the nearest integer with
 * halves away from zero. */
enum decimal_status decimal_parse(struct str text, int scale, int64_t *out);

static inline bool decimal_read(struct str text, int scale, int64_t *out) {
    return decimal_parse(text, scale, out) == DECIMAL_OK;
}

extern const int64_t powers_of_ten[SCALE_S + 1];

/* Adds the digits at `at` to `*value`, which wraps if there are too many. Returns their end. */
static ALWAYS_INLINE const char *decimal_add_digits(const char *at, uint64_t *value) {
    uint64_t word = word_load(at);
    while (word_non_digits(word) == 0) {
        *value = *value * 100000000 + word_number(word, 8);
        at += 8;
        word = word_load(at);
    }
    unsigned count = word_first(word_non_digits(word));
    if (count > 0)
        *value = *value * (uint64_t)powers_of_ten[count] + word_number(word, count);
    return at + count;
}

/* The same result as decimal_parse(), and quick for what producers write: no sign, no exponent and
 * nothing to round. After `text` there is a byte that is no digit, and 8 more that may be read.
 * Without it, the PyTorch traces take 11 to 13% longer. */
static ALWAYS_INLINE enum decimal_status decimal_parse_padded(struct str text, enum scale scale,
                                                              int64_t *out) {
    uint64_t value = 0;
    const char *point = decimal_add_digits(text.at, &value);
    const char *end = *point == '.' ? decimal_add_digits(point + 1, &value) : point;
    size_t whole = (size_t)(point - text.at),
           decimals = end > point ? (size_t)(end - point - 1) : 0;
    if (end == str_end(text) && whole > 0 && whole + scale <= 19 && decimals <= scale) {
        value *= (uint64_t)powers_of_ten[scale - decimals];
        *out = (int64_t)value;
        return value < DECIMAL_LIMIT ? DECIMAL_OK : DECIMAL_TOO_LARGE;
    }
    return decimal_parse(text, (int)scale, out);
}

/* Digits only. */
bool decimal_count(struct str text, int64_t *out);

/* "s", "ms", "us", "µs" or "ns". */
bool scale_from_unit(struct str unit, enum scale *out);
const char *scale_unit(enum scale scale);
int64_t scale_factor(enum scale scale);

/* A number and its unit, as in "1.5s" or "20 ms", in nanoseconds. Zero needs no unit. */
bool duration_parse(struct str text, int64_t *out);
