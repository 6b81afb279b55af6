#include "parser/protobuf/xplane/stats.h"

#include <inttypes.h>

#include "parser/xla.h"

enum {
    METADATA_NAME = WIRE_BYTES(2),

    STAT_ID = WIRE_VARINT(1),
    VALUE_DOUBLE = WIRE_FIXED64(2),
    VALUE_UNSIGNED = WIRE_VARINT(3),
    VALUE_SIGNED = WIRE_VARINT(4),
    VALUE_TEXT = WIRE_BYTES(5),
    VALUE_NAME_OF_ID = WIRE_VARINT(7),
};

static bit_set uses_of(struct str name, const struct request *request) {
    static const struct {
        const char *name;
        enum stat_use use;
        bit_set for_keys; /* it is read if one of these keys is wanted; 0: always */
    } known[] = {
        {"hlo_op", STAT_HLO_OP, BIT(KEY_LAUNCHER)},
        {"tf_op", STAT_TF_OP, BIT(KEY_LAUNCHER)},
        {"hlo_category", STAT_CATEGORY},
        {"shape_with_layout", STAT_OUTPUT_SHAPE, SHAPE_KEYS},
        {"step_num", STAT_STEP},
        {"correlation_id", STAT_CORRELATION},
        {"memcpy_details", STAT_MEMORY_DETAILS},
        {"memset_details", STAT_MEMORY_DETAILS},
        {"flops", STAT_FLOPS},
    };
    if (str_starts(name, "_")) /* for XLA's own use */
        return 0;
    bit_set uses = request->arg_names ? BIT(STAT_TO_LIST) : 0;
    for (size_t i = 0; i < ARRAY_LEN(known); i++)
        if (str_is(name, known[i].name) &&
            (!known[i].for_keys || known[i].for_keys & request->keys))
            uses |= BIT(known[i].use);
    for (size_t i = 0; i < MAX_ARG_KEYS && request->arg_keys[i]; i++)
        if (str_is(name, request->arg_keys[i] + strlen(ARG_PREFIX)))
            uses |= BIT(STAT_FIRST_ARG + i);
    return uses;
}

void stat_names_add(struct stat_names *names, uint64_t id, struct str metadata) {
    struct str name = wire_find(metadata, METADATA_NAME).bytes;
    vec_push(&names->texts, name);
    id_map_set(&names->index, id, (uint32_t)names->texts.len);
    id_map_set(&names->uses, id, (uint32_t)uses_of(name, names->trace->request));
}

void stat_names_free(struct stat_names *names) {
    vec_free(&names->texts);
    id_map_free(&names->index);
    id_map_free(&names->uses);
    vec_free(&names->scratch);
}

static struct str name_of_id(const struct stat_names *names, uint64_t id) {
    uint32_t number = id_map_get(&names->index, id);
    return number != 0 ? names->texts.at[number - 1] : STR_NULL;
}

/* Returns its id. */
static inline uint64_t parse(struct str stat, struct field *value) {
    uint64_t id = 0;
    *value = (struct field){0};
    for (struct field f; wire_take(&stat, &f);)
        if (f.tag == STAT_ID)
            id = f.number;
        else
            *value = f;
    return id;
}

static struct str as_text(struct stat_names *names, const struct field *value) {
    names->scratch.len = 0;
    switch (value->tag) {
    case VALUE_TEXT: return value->bytes;
    case VALUE_NAME_OF_ID: return name_of_id(names, value->number);
    case VALUE_DOUBLE: wire_add_double(&names->scratch, value); break;
    case VALUE_UNSIGNED: buf_printf(&names->scratch, "%" PRIu64, value->number); break;
    case VALUE_SIGNED: buf_printf(&names->scratch, "%" PRId64, (int64_t)value->number); break;
    default: return STR_NULL;
    }
    return buf_str(&names->scratch);
}

struct str stat_name(const struct stat_names *names, struct str stat) {
    return name_of_id(names, wire_find(stat, STAT_ID).number);
}

struct str stat_value(struct stat_names *names, struct str stat) {
    struct field value;
    parse(stat, &value);
    return as_text(names, &value);
}

static int64_t count_in(struct str digits) {
    int64_t count;
    return digits.at && decimal_count(digits, &count) ? count : NO_NUMBER;
}

static int64_t as_count(struct stat_names *names, const struct field *value) {
    if (value->tag == VALUE_UNSIGNED || value->tag == VALUE_SIGNED)
        return (int64_t)value->number;
    return count_in(as_text(names, value));
}

void stats_add(struct stats *stats, struct stat_names *names, struct str stat) {
    struct field value;
    uint64_t id = parse(stat, &value);
    bit_set uses = id_map_get(&names->uses, id), numbers = names->trace->request->numbers;
    stats->of_site.found |= (uint32_t)(uses & ~BIT(STAT_TO_LIST));
    while (uses != 0) {
        enum stat_use use = set_take(&uses);
        if (use < STAT_TEXTS)
            stats->of_site.texts[use] = trace_string(names->trace, as_text(names, &value));
        else if (use == STAT_CORRELATION && set_has(numbers, NUMBER_CORRELATION))
            stats->correlation = as_count(names, &value);
        else if (use == STAT_MEMORY_DETAILS && set_has(numbers, NUMBER_BYTES))
            stats->bytes = count_in(xla_bytes_moved(as_text(names, &value)));
        else if (use == STAT_FLOPS && set_has(numbers, NUMBER_FLOPS))
            stats->flops = as_count(names, &value);
        else if (use == STAT_TO_LIST)
            intern(names->listed, name_of_id(names, id));
    }
}
