/* A hash map from the 64-bit ids by which binary formats refer to things. A zeroed one is empty.
 * The interner could do the same, but Perfetto would take 21% longer, and XPlane 12%. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/word.h"

struct id_slot {
    uint64_t id;
    uint32_t value; /* 0: free */
};

struct id_map {
    struct id_slot *slots;
    size_t count;
    unsigned bits; /* there are 2^bits slots */
};

/* The slot that holds `id`, or the free one where it belongs. */
static inline struct id_slot *id_map_probe(const struct id_map *map, uint64_t id) {
    size_t i = (size_t)(id * GOLDEN_64 >> (64 - map->bits));
    while (map->slots[i].value != 0 && map->slots[i].id != id)
        i = (i + 1) & (((size_t)1 << map->bits) - 1);
    return &map->slots[i];
}

/* 0 if it was never set. */
static inline uint32_t id_map_get(const struct id_map *map, uint64_t id) {
    return map->slots ? id_map_probe(map, id)->value : 0;
}

/* A `value` of 0 is ignored. */
void id_map_set(struct id_map *map, uint64_t id, uint32_t value);
void id_map_free(struct id_map *map);
