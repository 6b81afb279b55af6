#include "parser/json/blocks.h"

#include "base/word.h"

/* Setting this bit turns [ and ] into { and }. */
enum { CURLY_BIT = 0x20 };

/* Packs the top bit of each byte into eight bits. */
static inline uint64_t pack(uint64_t marks) {
    return (marks >> 7) * UINT64_C(0x0102040810204080) >> 56;
}

void json_classify_portable(const char bytes[static 64], struct json_block *out) {
    struct json_block b = {0};
    for (int i = 0; i < 64; i += 8) {
        uint64_t word = word_load(bytes + i), curled = word | EVERY_BYTE(CURLY_BIT);
        b.quotes |= pack(word_equal(word, '"')) << i;
        b.backslashes |= pack(word_equal(word, '\\')) << i;
        b.colons |= pack(word_equal(word, ':')) << i;
        b.opens |= pack(word_equal(curled, '{')) << i;
        b.closes |= pack(word_equal(curled, '}')) << i;
        b.curly |= pack((word & EVERY_BYTE(CURLY_BIT)) << 2) << i;
        b.enders |= pack(word_equal(word, ',') | word_below(word, ' ' + 1)) << i;
    }
    b.enders |= b.colons | b.closes;
    b.odd_quotes = b.quotes;
    for (int shift = 1; shift < 64; shift *= 2)
        b.odd_quotes ^= b.odd_quotes << shift;
    *out = b;
}

#ifdef __x86_64__
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,pclmul")))

AVX2 static inline uint64_t top_bits(__m256i low, __m256i high) {
    return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)(uint32_t)_mm256_movemask_epi8(high)
                                                     << 32;
}

AVX2 static inline uint64_t equal(__m256i low, __m256i high, char byte) {
    __m256i wanted = _mm256_set1_epi8(byte);
    return top_bits(_mm256_cmpeq_epi8(low, wanted), _mm256_cmpeq_epi8(high, wanted));
}

AVX2 static inline __m256i comma_or_blank(__m256i bytes) {
    __m256i blank = _mm256_cmpeq_epi8(bytes, _mm256_min_epu8(bytes, _mm256_set1_epi8(' ')));
    return _mm256_or_si256(blank, _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(',')));
}

AVX2 static void classify_avx2(const char bytes[static 64], struct json_block *out) {
    __m256i low = _mm256_loadu_si256((const __m256i_u *)bytes);
    __m256i high = _mm256_loadu_si256((const __m256i_u *)(bytes + 32));
    __m256i curled_low = _mm256_or_si256(low, _mm256_set1_epi8(CURLY_BIT));
    __m256i curled_high = _mm256_or_si256(high, _mm256_set1_epi8(CURLY_BIT));
    out->quotes = equal(low, high, '"');
    out->backslashes = equal(low, high, '\\');
    out->colons = equal(low, high, ':');
    out->opens = equal(curled_low, curled_high, '{');
    out->closes = equal(curled_low, curled_high, '}');
    out->curly = top_bits(_mm256_slli_epi16(low, 2), _mm256_slli_epi16(high, 2));
    out->enders = top_bits(comma_or_blank(low), comma_or_blank(high)) | out->colons | out->closes;
    /* A carry-less product with all ones is the running XOR. */
    __m128i quotes = _mm_cvtsi64_si128((long long)out->quotes);
    out->odd_quotes =
        (uint64_t)_mm_cvtsi128_si64(_mm_clmulepi64_si128(quotes, _mm_set1_epi8(-1), 0));
}
#endif

json_classifier *json_best_classifier(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("pclmul"))
        return classify_avx2;
#endif
    return json_classify_portable;
}
