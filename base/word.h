/* Eight bytes at a time in a plain integer, the first byte lowest on every machine. */
#pragma once

#include <stdint.h>
#include <string.h>

#define EVERY_BYTE(byte) (UINT64_C(0x0101010101010101) * (uint8_t)(byte))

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

static inline uint64_t word_non_digits(uint64_t word) {
    return word_below(word ^ EVERY_BYTE('0'), 10) ^ EVERY_BYTE(0x80);
}

/* The index of the first marked byte; there must be one. */
static inline unsigned word_first(uint64_t marks) {
    return (unsigned)__builtin_ctzll(marks) / 8;
}
