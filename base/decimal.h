/* Decimal text to integers, exactly. A double would lose nanoseconds after 102 days. */
#pragma once

#include <stdint.h>

#include "base/str.h"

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

/* Digits only. */
bool decimal_count(struct str text, int64_t *out);

/* "s", "ms", "us", "µs" or "ns". */
bool scale_from_unit(struct str unit, enum scale *out);
const char *scale_unit(enum scale scale);
int64_t scale_factor(enum scale scale);

/* A number and its unit, as in "1.5s" or "20 ms", in nanoseconds. Zero needs no unit. */
bool duration_parse(struct str text, int64_t *out);
