#include "parser/protobuf/perfetto/clocks.h"

#include "parser/protobuf/wire.h"

enum {
    SNAPSHOT_CLOCK = WIRE_BYTES(1),

    CLOCK_ID = WIRE_VARINT(1),
    CLOCK_TIME = WIRE_VARINT(2),
    CLOCK_IS_INCREMENTAL = WIRE_VARINT(3),
    CLOCK_UNIT = WIRE_VARINT(4),
};

/* Its arithmetic wraps, so an offset may stand for a negative one. */
struct clock {
    uint64_t unit;    /* in nanoseconds */
    uint64_t reading; /* the latest, in units */
    uint64_t offset;  /* from its nanoseconds to the timeline's */
    bool is_incremental;
};

static bool belongs_to_sequence(uint32_t id) {
    return id >= 64 && id < 128;
}

static uint64_t key_of(uint32_t sequence, uint32_t id) {
    return belongs_to_sequence(id) ? (uint64_t)sequence << 32 | id : id;
}

/* 1 + its index, or 0. */
static uint32_t find(const struct clocks *clocks, uint32_t sequence, uint32_t id) {
    return id_map_get(&clocks->index, key_of(sequence, id));
}

static uint32_t add(struct clocks *clocks, uint32_t sequence, uint32_t id, struct clock clock) {
    vec_push(&clocks->all, clock);
    id_map_set(&clocks->index, key_of(sequence, id), (uint32_t)clocks->all.len);
    return (uint32_t)clocks->all.len;
}

/* Takes the next clock off a snapshot. */
static bool take_clock(struct str *snapshot, uint32_t *id, struct clock *clock) {
    for (struct field f; wire_take(snapshot, &f);) {
        if (f.tag != SNAPSHOT_CLOCK)
            continue;
        uint64_t unit = wire_find(f.bytes, CLOCK_UNIT).number;
        *id = (uint32_t)wire_find(f.bytes, CLOCK_ID).number;
        *clock = (struct clock){MAX(unit, 1), wire_find(f.bytes, CLOCK_TIME).number,
                                .is_incremental = wire_find(f.bytes, CLOCK_IS_INCREMENTAL).number};
        return true;
    }
    return false;
}

/* When a snapshot was taken: by a clock that is on the timeline, or else by its first. */
static uint64_t moment_of(const struct clocks *clocks, struct str snapshot) {
    uint64_t by_first = 0;
    uint32_t id;
    struct clock stated;
    for (bool is_first = true; take_clock(&snapshot, &id, &stated); is_first = false) {
        uint32_t known = belongs_to_sequence(id) ? 0 : find(clocks, 0, id);
        if (known != 0)
            return stated.reading * stated.unit + clocks->all.at[known - 1].offset;
        if (is_first)
            by_first = stated.reading * stated.unit;
    }
    return by_first;
}

void clocks_add_snapshot(struct clocks *clocks, uint32_t sequence, struct str snapshot) {
    uint64_t moment = moment_of(clocks, snapshot);
    uint32_t id;
    for (struct clock stated; take_clock(&snapshot, &id, &stated);) {
        uint32_t known = find(clocks, sequence, id);
        stated.offset = moment - stated.reading * stated.unit;
        if (known == 0) {
            add(clocks, sequence, id, stated);
            continue;
        }
        struct clock *clock = &clocks->all.at[known - 1];
        if (!belongs_to_sequence(id))
            stated.offset = clock->offset;
        *clock = stated;
    }
}

/* Makes it the latest. Only a clock that belongs to a sequence needs to have been declared.
 * Kept out of clocks_read(), which is then small enough to be inlined. */
__attribute__((noinline)) static void turn_to(struct clocks *clocks, uint32_t sequence,
                                              uint32_t id) {
    clocks->latest_key = key_of(sequence, id);
    clocks->latest = find(clocks, sequence, id);
    if (clocks->latest == 0 && !belongs_to_sequence(id))
        clocks->latest = add(clocks, sequence, id, (struct clock){.unit = 1});
}

bool clocks_read(struct clocks *clocks, uint32_t sequence, uint32_t clock_id, uint64_t timestamp,
                 int64_t *out) {
    if (clocks->latest == 0 || clocks->latest_key != key_of(sequence, clock_id))
        turn_to(clocks, sequence, clock_id);
    if (clocks->latest == 0)
        return false;
    struct clock *clock = &clocks->all.at[clocks->latest - 1];
    clock->reading = clock->is_incremental ? clock->reading + timestamp : timestamp;
    int64_t own;
    if (__builtin_mul_overflow(clock->reading, clock->unit, &own))
        return false;
    *out = (int64_t)((uint64_t)own + clock->offset);
    return *out > -DECIMAL_LIMIT && *out < DECIMAL_LIMIT;
}

void clocks_free(struct clocks *clocks) {
    vec_free(&clocks->all);
    id_map_free(&clocks->index);
}
