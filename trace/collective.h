/* One rank's part in an operation that several ranks do together. */
#pragma once

#include <stdint.h>

#include "base/str.h"
#include "base/vec.h"

/* No rank finishes one of the first five before all have begun it. */
enum collective_kind {
    ALL_REDUCE,
    ALL_GATHER,
    REDUCE_SCATTER,
    ALL_TO_ALL,
    BARRIER,
    BROADCAST,
    REDUCE,
    GATHER,
    SCATTER,
    UNKNOWN_COLLECTIVE,
    POINT_TO_POINT,
    COLLECTIVE_KIND_COUNT,
};

extern const char *const collective_names[COLLECTIVE_KIND_COUNT];

static inline bool collective_waits_for_all(enum collective_kind kind) {
    return kind <= BARRIER;
}

/* The kind that a name holds, whatever its case and its underscores. */
enum collective_kind collective_kind_of(struct str name);

/* Its times are by its own rank's clock. A number that is not known is negative. */
struct collective {
    int64_t issued, start, end;
    int64_t sequence;        /* the producer's count within its group */
    int64_t elements, bytes; /* of its input */
    uint32_t group, step;    /* strings, or 0 */
    uint32_t group_size;     /* 0 if it is not known */
    enum collective_kind kind;
};

typedef VEC(struct collective) collective_list;

#define GLOO_PREFIX "gloo:"

/* Facts of an origin. */
#define WORLD_SIZE_FACT "world size"
#define GROUP_COUNT_FACT "process groups"

/* What `opstat ranks --part` saves: a table for each rank, with a row for each collective. */
#define PART_SCHEMA "opstat-ranks-part/1"
#define PART_FORMAT "opstat-part"
#define PART_FILE "file"
#define PART_RANK "rank"
#define PART_WORLD_SIZE "world_size"
#define PART_GROUP_COUNT "groups"

enum part_field {
    PART_KIND,
    PART_GROUP,
    PART_STEP,
    PART_ISSUED, /* from here on they are numbers */
    PART_START,
    PART_END,
    PART_SEQUENCE,
    PART_ELEMENTS,
    PART_BYTES,
    PART_GROUP_SIZE,
    PART_FIELD_COUNT,
};

extern const char *const part_fields[PART_FIELD_COUNT];
