/* Protobuf's wire format, read in place:
 *
 *     for (struct field f; wire_take(&message, &f);)
 *         if (f.tag == WIRE_BYTES(2))
 *             name = f.bytes;
 *     return message.len == 0; // else it is malformed from there on
 *
 * Nothing here recurses: a nested message is bytes, until a reader that knows it looks inside. */
#pragma once

#include <stdint.h>

#include "base/buf.h"
#include "base/word.h"

enum wire_type { TYPE_VARINT = 0, TYPE_FIXED64 = 1, TYPE_BYTES = 2, TYPE_FIXED32 = 5 };

/* A tag holds the type too, so a field of an unexpected type is passed over as an unknown one. */
#define WIRE_VARINT(number) ((number) << 3 | TYPE_VARINT)
#define WIRE_FIXED64(number) ((number) << 3 | TYPE_FIXED64)
#define WIRE_BYTES(number) ((number) << 3 | TYPE_BYTES)

enum { WIRE_MAX_HEAD = 20 }; /* a tag and a varint */

struct field {
    uint64_t tag;
    uint64_t number;  /* a varint; else the length of `bytes` that is stated */
    struct str bytes; /* empty for a varint */
};

static inline enum wire_type field_type(const struct field *field) {
    return (enum wire_type)(field->tag & 7);
}

/* Returns where it ends, or NULL if that is not within `end` and ten bytes. */
static ALWAYS_INLINE const char *wire_varint(const char *at, const char *end, uint64_t *out) {
    if (at < end && (*at & 0x80) == 0) {
        *out = (uint8_t)*at;
        return at + 1;
    }
    uint64_t value = 0;
    for (unsigned shift = 0; at < end && shift < 64; shift += 7) {
        uint8_t byte = (uint8_t)*at++;
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80) {
            *out = value;
            return at;
        }
    }
    return NULL;
}

/* Reads the next field's tag and number, and returns where its bytes start. NULL if it cannot. */
static ALWAYS_INLINE const char *wire_head(struct str message, struct field *field) {
    if (message.len == 0)
        return NULL;
    const char *at = wire_varint(message.at, str_end(message), &field->tag);
    if (!at || field->tag >> 3 == 0)
        return NULL;
    enum wire_type type = field_type(field);
    if (type == TYPE_VARINT || type == TYPE_BYTES)
        return wire_varint(at, str_end(message), &field->number);
    field->number = type == TYPE_FIXED64 ? 8 : 4;
    return type == TYPE_FIXED64 || type == TYPE_FIXED32 ? at : NULL;
}

/* wire_take() for most fields: a tag of one byte, and a number or a length of one or two. Without
 * it, XPlane takes 8% longer. */
static ALWAYS_INLINE bool wire_take_short(struct str *message, struct field *field) {
    if (message->len < 2)
        return false;
    const uint8_t *bytes = (const uint8_t *)message->at;
    unsigned tag = bytes[0], number = bytes[1], head = 2;
    if (tag < WIRE_VARINT(1))
        return false;
    if (number >= 0x80) {
        if (message->len < 3 || bytes[2] >= 0x80)
            return false;
        number = (number & 0x7F) | (unsigned)bytes[head++] << 7;
    }
    size_t length = 0;
    if ((tag & 0x87) != TYPE_VARINT) {
        length = number;
        if ((tag & 0x87) != TYPE_BYTES || length > message->len - head)
            return false;
    }
    *field = (struct field){tag, number, {message->at + head, length}};
    *message = (struct str){message->at + head + length, message->len - head - length};
    return true;
}

/* Takes the next field off `*message`. False, leaving it as it is, unless a whole one is there. */
static ALWAYS_INLINE bool wire_take(struct str *message, struct field *field) {
    if (__builtin_expect(wire_take_short(message, field), true))
        return true;
    const char *at = wire_head(*message, field);
    if (!at)
        return false;
    size_t left = (size_t)(str_end(*message) - at);
    uint64_t length = field_type(field) == TYPE_VARINT ? 0 : field->number;
    if (length > left)
        return false;
    field->bytes = (struct str){at, (size_t)length};
    *message = (struct str){at + length, left - (size_t)length};
    return true;
}

/* For a message that is cut: like wire_take(), but it ends with what is left of the last field. */
bool wire_take_remains(struct str *message, struct field *field);

static inline bool field_is_whole(const struct field *field) {
    return field_type(field) == TYPE_VARINT || field->number == field->bytes.len;
}

/* The last field with that tag, for messages that are read rarely. Zeroed if there is none. */
struct field wire_find(struct str message, uint64_t tag);
bool wire_is_message(struct str bytes);

/* Adds a whole TYPE_FIXED64 field as a decimal fraction. */
void wire_add_double(struct buf *out, const struct field *field);
