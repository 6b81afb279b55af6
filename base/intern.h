/* Numbers distinct byte strings 1, 2, 3... in order of first appearance; 0 stands for STR_NULL.
 * With an array indexed by those numbers it is also the program's hash map.
 * A zeroed interner is empty. */
#pragma once

#include <stdint.h>

#include "base/arena.h"
#include "base/str.h"
#include "base/vec.h"

struct interner {
    VEC(struct str) strings;
    struct intern_slot *slots;
    size_t slot_count; /* a power of two */
    struct arena arena;
};

/* An object's bytes, as a key. It must have no padding. */
#define BYTES_OF(object) ((struct str){(const char *)&(object), sizeof(object)})

uint32_t intern(struct interner *in, struct str text);
/* 0 if it was never added. */
uint32_t intern_find(const struct interner *in, struct str text);

/* The copy ends in NUL, is aligned for integers, and stays put until the interner is freed. */
static inline struct str interned(const struct interner *in, uint32_t id) {
    return id > 0 ? in->strings.at[id - 1] : STR_NULL;
}

static inline uint32_t intern_count(const struct interner *in) {
    return (uint32_t)in->strings.len;
}

/* Its strings have the same numbers. */
struct interner intern_copy(const struct interner *in);
void intern_free(struct interner *in);

uint64_t hash_bytes(struct str text, uint64_t seed);
