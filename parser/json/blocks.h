/* Finds JSON's punctuation 64 bytes at a time, and has all the code that depends on the processor.
 * Without AVX2, a trace in which no two events are alike takes 73% longer on one thread. */
#pragma once

#include <stdbool.h>

#include "base/word.h"

/* A bit for each byte, the first byte lowest. */
struct json_block {
    uint64_t quotes, backslashes, colons;
    uint64_t opens, closes; /* { [ and } ] */
    uint64_t curly;         /* tells those apart; means nothing at other bytes */
    uint64_t enders;        /* what may follow a string: , : } ] a blank or a control */
    uint64_t odd_quotes;    /* where the count of quotes so far, this byte included, is odd */
};

typedef struct json_block json_classifier(const char bytes[static 64]);

/* Setting this bit turns [ and ] into { and }. */
enum { CURLY_BIT = 0x20 };

static inline struct json_block json_classify_portable(const char bytes[static 64]) {
    struct json_block b = {0};
    for (int i = 0; i < 64; i += 8) {
        uint64_t word = word_load(bytes + i), curled = word | EVERY_BYTE(CURLY_BIT);
        b.quotes |= word_bits(word_equal(word, '"')) << i;
        b.backslashes |= word_bits(word_equal(word, '\\')) << i;
        b.colons |= word_bits(word_equal(word, ':')) << i;
        b.opens |= word_bits(word_equal(curled, '{')) << i;
        b.closes |= word_bits(word_equal(curled, '}')) << i;
        b.curly |= word_bits((word & EVERY_BYTE(CURLY_BIT)) << 2) << i;
        b.enders |= word_bits(word_equal(word, ',') | word_below(word, ' ' + 1)) << i;
    }
    b.enders |= b.colons | b.closes;
    b.odd_quotes = b.quotes;
    for (int shift = 1; shift < 64; shift *= 2)
        b.odd_quotes ^= b.odd_quotes << shift;
    return b;
}

#if defined(__x86_64__) && !defined(OPSTAT_PORTABLE)
#include <immintrin.h>

/* Marks a function that may run only if json_has_vectors(). */
#define JSON_VECTOR __attribute__((target("avx2,bmi,bmi2,pclmul,popcnt")))

static inline bool json_has_vectors(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
           __builtin_cpu_supports("pclmul");
}

enum { JSON_VECTOR_SIZE = 32 };
typedef uint8_t json_vector __attribute__((vector_size(JSON_VECTOR_SIZE)));

/* A bit for each byte that is `byte`, the first byte lowest. */
JSON_VECTOR static inline uint64_t json_equal_bits(json_vector bytes, uint8_t byte) {
    return (uint32_t)_mm256_movemask_epi8((__m256i)(bytes == byte));
}

/* Makes all digits alike. Any other two bytes stay different. */
JSON_VECTOR static inline json_vector json_blur_digits(json_vector bytes) {
    return (json_vector)_mm256_subs_epu8((__m256i)(bytes - '0'), _mm256_set1_epi8(9));
}

/* A carry-less product with all ones is that. */
__attribute__((target("pclmul"))) static inline uint64_t running_xor(uint64_t bits) {
    __m128i product =
        _mm_clmulepi64_si128(_mm_cvtsi64_si128((long long)bits), _mm_set1_epi8(-1), 0);
    return (uint64_t)_mm_cvtsi128_si64(product);
}

JSON_VECTOR static inline uint64_t avx2_top_bits(__m256i low, __m256i high) {
    return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)(uint32_t)_mm256_movemask_epi8(high)
                                                     << 32;
}

JSON_VECTOR static inline uint64_t avx2_equal(__m256i low, __m256i high, char byte) {
    __m256i wanted = _mm256_set1_epi8(byte);
    return avx2_top_bits(_mm256_cmpeq_epi8(low, wanted), _mm256_cmpeq_epi8(high, wanted));
}

JSON_VECTOR static inline __m256i avx2_comma_or_blank(__m256i bytes) {
    __m256i blank = _mm256_cmpeq_epi8(bytes, _mm256_min_epu8(bytes, _mm256_set1_epi8(' ')));
    return _mm256_or_si256(blank, _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(',')));
}

JSON_VECTOR static inline struct json_block json_classify_vector(const char bytes[static 64]) {
    __m256i low = _mm256_loadu_si256((const __m256i_u *)bytes);
    __m256i high = _mm256_loadu_si256((const __m256i_u *)(bytes + 32));
    __m256i curled_low = _mm256_or_si256(low, _mm256_set1_epi8(CURLY_BIT));
    __m256i curled_high = _mm256_or_si256(high, _mm256_set1_epi8(CURLY_BIT));
    struct json_block b = {
        .quotes = avx2_equal(low, high, '"'),
        .backslashes = avx2_equal(low, high, '\\'),
        .colons = avx2_equal(low, high, ':'),
        .opens = avx2_equal(curled_low, curled_high, '{'),
        .closes = avx2_equal(curled_low, curled_high, '}'),
        .curly = avx2_top_bits(_mm256_slli_epi16(low, 2), _mm256_slli_epi16(high, 2)),
        .enders = avx2_top_bits(avx2_comma_or_blank(low), avx2_comma_or_blank(high)),
    };
    b.enders |= b.colons | b.closes;
    b.odd_quotes = running_xor(b.quotes);
    return b;
}

#else /* The same in plain C, whose vectors the compiler fits to any processor. */
#define JSON_VECTOR
#define json_classify_vector json_classify_portable

static inline bool json_has_vectors(void) {
    return true;
}

enum { JSON_VECTOR_SIZE = 16 };
typedef uint8_t json_vector __attribute__((vector_size(JSON_VECTOR_SIZE)));

static inline uint64_t json_equal_bits(json_vector bytes, uint8_t byte) {
    json_vector marks = (json_vector)(bytes == byte) & 0x80;
    const char *at = (const char *)&marks;
    return word_bits(word_load(at)) | word_bits(word_load(at + 8)) << 8;
}

static inline json_vector json_blur_digits(json_vector bytes) {
    return (bytes - '0') & (json_vector)(bytes - '0' > 9);
}
#endif

JSON_VECTOR static inline json_vector json_vector_at(const char *at) {
    json_vector bytes;
    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}
