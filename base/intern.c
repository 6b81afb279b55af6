#include "base/intern.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

struct intern_slot {
    uint32_t hash, id; /* id 0: free */
};

uint64_t hash_bytes(struct str text, uint64_t seed) {
    return XXH3_64bits_withSeed(text.at ? text.at : "", text.len, seed);
}

/* The slot that holds `text`, or the free one where it belongs. */
static inline struct intern_slot *probe(const struct interner *in, struct str text, uint32_t hash) {
    for (size_t i = hash;; i++) {
        struct intern_slot *slot = &in->slots[i & (in->slot_count - 1)];
        if (slot->id == 0 || (slot->hash == hash && str_equal(interned(in, slot->id), text)))
            return slot;
    }
}

static void grow(struct interner *in) {
    size_t count = MAX(in->slot_count * 2, 64);
    struct intern_slot *slots = mem_alloc(count, sizeof *slots);
    for (size_t old = 0; old < in->slot_count; old++) {
        if (in->slots[old].id == 0)
            continue;
        size_t i = in->slots[old].hash & (count - 1);
        while (slots[i].id != 0)
            i = (i + 1) & (count - 1);
        slots[i] = in->slots[old];
    }
    free(in->slots);
    in->slots = slots;
    in->slot_count = count;
}

static uint32_t add(struct interner *in, struct str text) {
    if (in->strings.len == UINT32_MAX)
        mem_exhausted();
    vec_push(&in->strings, arena_copy(&in->arena, text));
    return intern_count(in);
}

uint32_t intern(struct interner *in, struct str text) {
    if (!text.at)
        return 0;
    if (in->strings.len * 2 >= in->slot_count)
        grow(in);
    uint32_t hash = (uint32_t)XXH3_64bits(text.at, text.len);
    struct intern_slot *slot = probe(in, text, hash);
    if (slot->id == 0)
        *slot = (struct intern_slot){hash, add(in, text)};
    return slot->id;
}

uint32_t intern_find(const struct interner *in, struct str text) {
    if (!text.at || !in->slots)
        return 0;
    return probe(in, text, (uint32_t)XXH3_64bits(text.at, text.len))->id;
}

struct interner intern_copy(const struct interner *in) {
    struct interner copy = {0};
    vec_each (text, &in->strings)
        intern(&copy, *text);
    return copy;
}

void intern_free(struct interner *in) {
    vec_free(&in->strings);
    free(in->slots);
    arena_free(&in->arena);
    *in = (struct interner){0};
}
