#include "parser/chrome/stencil.h"
#include "base/set.h"

enum {
    SLOT_BITS = 14,
    SLOT_COUNT = 1 << SLOT_BITS,
    MAX_PROBES = 32,
    MAX_LEN = UINT16_MAX,

    /* Once so many events have found no room, the program has moved on, and all is forgotten. */
    MAX_LEFT_OUT = 1 << 15,
};

struct stencil {
    /* The one that came after it last time, or NULL. Trying it first saves the PyTorch traces 10%.
     */
    struct stencil *successor;
    struct str text;
    uint32_t note; /* as in the event */

    /* What was found in the text. */
    uint16_t found, colon_count, wanted_count;
    const uint32_t *colons;
    struct {
        uint32_t offset, len;
    } values[FIELD_OTHER];
    struct wanted_arg wanted[];
};

struct stencil_slot {
    uint32_t hash;
    struct stencil *stencil; /* NULL if it is free */
};

/* An event's end is not known before it is scanned, so this is of the text up to its first `}`. */
JSON_VECTOR static inline uint32_t hash_of_start(struct str text) {
    typedef uint64_t words __attribute__((vector_size(JSON_VECTOR_SIZE)));
    words sum = {0};
    size_t len = 0;
    uint64_t braces; /* a bit for each in the vector at `len` */
    while ((braces = json_equal_bits(json_vector_at(text.at + len), '}')) == 0) {
        sum = sum * 33 + (words)json_blur_digits(json_vector_at(text.at + len));
        len += JSON_VECTOR_SIZE;
        if (len >= text.len)
            return 0;
    }
    len += (size_t)__builtin_ctzll(braces);
    if (len >= JSON_VECTOR_SIZE)
        sum = sum * 33 + (words)json_blur_digits(json_vector_at(text.at + len - JSON_VECTOR_SIZE));
    uint64_t hash = len;
    for (size_t i = 0; i < JSON_VECTOR_SIZE / sizeof hash; i++)
        hash = (hash + sum[i]) * GOLDEN_64;
    return (uint32_t)(hash >> 32);
}

static inline struct stencil_slot *slot_for(const struct stencils *stencils, uint32_t hash,
                                            size_t probe) {
    return &stencils->slots[((hash >> (32 - SLOT_BITS)) + probe) % SLOT_COUNT];
}

JSON_VECTOR static inline json_vector differences_at(const char *a, const char *b, size_t offset) {
    return json_blur_digits(json_vector_at(a + offset)) ^
           json_blur_digits(json_vector_at(b + offset));
}

JSON_VECTOR static inline bool fits(const struct stencil *stencil, struct str text) {
    struct str own = stencil->text;
    if (own.len > text.len || text.at[own.len - 1] != '}')
        return false;
    size_t last = own.len - JSON_VECTOR_SIZE; /* it overlaps the one before */
    json_vector differences = differences_at(text.at, own.at, last);
    for (size_t offset = 0; offset < last; offset += JSON_VECTOR_SIZE)
        differences |= differences_at(text.at, own.at, offset);
    return json_equal_bits(differences, 0) == BIT(JSON_VECTOR_SIZE) - 1;
}

JSON_VECTOR static inline struct stencil *search(const struct stencils *stencils, struct str text) {
    uint32_t hash = hash_of_start(text);
    for (size_t probe = 0; probe < MAX_PROBES; probe++) {
        const struct stencil_slot *slot = slot_for(stencils, hash, probe);
        if (!slot->stencil || (slot->hash == hash && fits(slot->stencil, text)))
            return slot->stencil;
    }
    return NULL;
}

JSON_VECTOR size_t stencils_apply(struct stencils *stencils, struct str text,
                                  struct raw_event *event) {
    struct stencil *latest = stencils->latest;
    if (!latest)
        return 0;
    struct stencil *stencil = latest->successor;
    if (!stencil || !fits(stencil, text))
        stencil = search(stencils, text);
    if (!stencil)
        return 0;
    stencils->latest = latest->successor = stencil;
    event->found = stencil->found;
    for (enum field field = 0; field < FIELD_OTHER; field++)
        event->value[field] =
            (struct str){text.at + stencil->values[field].offset, stencil->values[field].len};
    event->args =
        (struct json_members){event->value[FIELD_ARGS], stencil->colons, stencil->colon_count};
    event->wanted = stencil->wanted;
    event->wanted_count = stencil->wanted_count;
    event->note = &stencil->note;
    return stencil->text.len;
}

static struct stencil *make_stencil(struct stencils *stencils, struct str text,
                                    const struct raw_event *event) {
    size_t size = sizeof(struct stencil) + event->wanted_count * sizeof(struct wanted_arg);
    struct str colons = {(const char *)event->args.colons,
                         event->args.count * sizeof *event->args.colons};
    stencils->bytes += size + text.len + colons.len;

    struct stencil *stencil = arena_alloc(&stencils->arena, size);
    *stencil = (struct stencil){.text = arena_copy(&stencils->arena, text),
                                .found = (uint16_t)event->found,
                                .wanted_count = (uint16_t)event->wanted_count,
                                .colon_count = (uint16_t)event->args.count};
    stencil->colons = (const void *)arena_copy(&stencils->arena, colons).at;
    for (enum field field = 0; field < FIELD_OTHER; field++)
        if (event_has(event, field)) {
            stencil->values[field].offset = (uint32_t)(event->value[field].at - text.at);
            stencil->values[field].len = (uint32_t)event->value[field].len;
        }
    for (size_t i = 0; i < event->wanted_count; i++)
        stencil->wanted[i] = event->wanted[i];
    return stencil;
}

/* NULL if all that a search would try are taken. */
static struct stencil_slot *free_slot(struct stencils *stencils, uint32_t hash) {
    if (!stencils->slots)
        stencils->slots = mem_alloc(SLOT_COUNT, sizeof *stencils->slots);
    for (size_t probe = 0; probe < MAX_PROBES; probe++)
        if (!slot_for(stencils, hash, probe)->stencil)
            return slot_for(stencils, hash, probe);
    return NULL;
}

JSON_VECTOR void stencils_add(struct stencils *stencils, size_t max_bytes, struct str text,
                              const struct raw_event *event) {
    if (event->digits_matter || text.len < JSON_VECTOR_SIZE || text.len > MAX_LEN)
        return;
    bool is_full = stencils->bytes > max_bytes;
    uint32_t hash = is_full ? 0 : hash_of_start(text);
    struct stencil_slot *slot = is_full ? NULL : free_slot(stencils, hash);
    if (!slot) {
        if (++stencils->left_out == MAX_LEFT_OUT)
            stencils_free(stencils);
        return;
    }
    struct stencil *stencil = make_stencil(stencils, text, event);
    *slot = (struct stencil_slot){hash, stencil};
    if (stencils->latest)
        stencils->latest->successor = stencil;
    stencils->latest = stencil;
}

void stencils_free(struct stencils *stencils) {
    free(stencils->slots);
    arena_free(&stencils->arena);
    *stencils = (struct stencils){0};
}
