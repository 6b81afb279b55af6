/* Numbers distinct tuples of integers 1, 2, 3... in order of first appearance. It does for them
 * what the interner does for texts, in less than half the room. A zeroed one is empty. */
#pragma once

#include <stdint.h>

#include "base/vec.h"
#include "base/word.h"

struct tuples {
    size_t width; /* the same for all */
    uint32_t count;
    VEC(uint32_t) members;
    uint32_t *slots;   /* the number of a tuple, or 0 */
    size_t slot_count; /* a power of two */
};

/* Valid until the next is added. */
static inline const uint32_t *tuples_at(const struct tuples *tuples, uint32_t number) {
    return tuples->members.at + (size_t)(number - 1) * tuples->width;
}

/* The slot that holds `tuple`, or the free one where it belongs. */
static inline uint32_t *tuples_probe(const struct tuples *tuples, const uint32_t *tuple,
                                     size_t width) {
    uint64_t hash = 0;
    for (size_t i = 0; i < width; i++)
        hash = (hash ^ hash >> 29 ^ tuple[i]) * GOLDEN_64;
    for (size_t i = (size_t)(hash >> 32);; i++) {
        uint32_t *slot = &tuples->slots[i & (tuples->slot_count - 1)];
        if (*slot == 0)
            return slot;
        const uint32_t *other = tuples_at(tuples, *slot);
        uint32_t difference = 0;
        for (size_t j = 0; j < width; j++)
            difference |= other[j] ^ tuple[j];
        if (difference == 0)
            return slot;
    }
}

/* The slow half of tuples_number(). */
uint32_t tuples_add_new(struct tuples *tuples, const uint32_t *tuple, size_t width);

/* Adds the tuple if it is new. */
static inline uint32_t tuples_number(struct tuples *tuples, const uint32_t *tuple, size_t width) {
    uint32_t number = tuples->slots ? *tuples_probe(tuples, tuple, width) : 0;
    return number != 0 ? number : tuples_add_new(tuples, tuple, width);
}

void tuples_free(struct tuples *tuples);
