/* Which values of the keys `file` and `rank` each input holds, selected or not. */
#pragma once

#include "stats/analysis.h"

#define ORIGIN_KEYS (BIT(KEY_FILE) | BIT(KEY_RANK))

struct origin_keys {
    uint32_t origin;
    uint32_t file, rank; /* strings, or 0 */
};

/* In the order of the origins, once it is finished. A part counts as the origin that it adds to. */
typedef VEC(struct origin_keys) origin_keys_list;

/* Its state is a origin_keys_list. */
extern const struct analysis origin_keys_analysis;
