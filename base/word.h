/* Eight bytes at a time in a plain integer, the first byte lowest on every machine. */
#pragma once

#include <stdint.h>
#include <string.h>

#define EVERY_BYTE(byte) (UINT64_C(0x0101010101010101) * (uint8_t)(byte))

/* 2^64 and 2^32 over the golden ratio. A product with one hashes a number into its top bits. */
#define GOLDEN_64 UINT64_C(0x9E3779B97F4A7C15)
#define GOLDEN_32 UINT32_C(0x9E3779B1)

static inline uint64_t word_load(const char *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return word;
}

/* The functions below mark bytes by their top bit. */

static inline uint64_t word_below(uint64_t word, uint8_t limit /* at most 0x80 */) {
    return ~(((word & EVERY_BYTE(0x7F)) + EVERY_BYTE(0x80 - limit)) | word) & EVERY_BYTE(0x80);
}

static inline uint64_t word_equal(uint64_t word, char byte) {
    return word_below(word ^ EVERY_BYTE(byte), 1);
}

/* Only the first mark is exact, as a byte above ASCII carries into the next. */
static inline uint64_t word_non_digits(uint64_t word) {
    return (((word ^ EVERY_BYTE('0')) + EVERY_BYTE(0x80 - 10)) | word) & EVERY_BYTE(0x80);
}

/* The index of the first or last marked byte; there must be one. */
static inline unsigned word_first(uint64_t marks) {
    return (unsigned)__builtin_ctzll(marks) / 8;
}

static inline unsigned word_last(uint64_t marks) {
    return (unsigned)(63 - __builtin_clzll(marks)) / 8;
}

/* The marks as eight bits, the first byte lowest. */
static inline uint64_t word_bits(uint64_t marks) {
    return (marks >> 7) * UINT64_C(0x0102040810204080) >> 56;
}

/* The number that the first `count` bytes spell. They are digits, and there are 1 to 8. */
static inline uint64_t word_number(uint64_t word, unsigned count) {
    /* Joins neighbours three times: to pairs, to fours, to all eight. */
    word = (word << (64 - 8 * count) & EVERY_BYTE(0x0F)) * (10 << 8 | 1) >> 8;
    word = (word & UINT64_C(0x00FF00FF00FF00FF)) * (100 << 16 | 1) >> 16;
    return (word & UINT64_C(0x0000FFFF0000FFFF)) * (UINT64_C(10000) << 32 | 1) >> 32;
}
