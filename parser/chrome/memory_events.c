#include "parser/chrome/memory_events.h"

#include <inttypes.h>

#include "trace/trace.h"

#define COUNTER_PREFIX "\"Memory: "

enum arg { BYTES, ADDRESS, ALLOCATED, RESERVED, DEVICE_TYPE, DEVICE_ID, ARG_COUNT };

enum { CPU_TYPE = 0 };

bool event_is_about_memory(const struct raw_event *event, char phase, enum allocation_kind *kind) {
    struct str name = event_field(event, FIELD_NAME);
    *kind = phase == 'C'                   ? LEVEL_WAS_READ
            : str_is(name, "\"[memory]\"") ? BLOCK_CHANGED
                                           : REQUEST_REFUSED;
    if (phase == 'C')
        return str_starts(name, COUNTER_PREFIX);
    return (phase == 'i' || phase == 'I') &&
           (*kind == BLOCK_CHANGED || str_is(name, "\"[OutOfMemory]\""));
}

static int64_t number_or_none(struct str value) {
    int64_t number;
    return decimal_parse_padded(value, SCALE_NS, &number) == DECIMAL_OK ? number : NO_NUMBER;
}

static const char *read_counter(struct allocation *out, struct buf *device,
                                const struct raw_event *event) {
    out->level =
        event->args.count > 0 ? number_or_none(json_member_value(&event->args, 0)) : NO_NUMBER;
    buf_putc(device, '"');
    buf_add(device, str_drop(event->value[FIELD_NAME], strlen(COUNTER_PREFIX)));
    return out->level >= 0 ? NULL : "its level is negative, or no number";
}

static void read_args(int64_t values[static ARG_COUNT], const struct raw_event *event) {
    static const char *const names[ARG_COUNT] = {"Bytes",          "Addr",        "Total Allocated",
                                                 "Total Reserved", "Device Type", "Device Id"};
    for (enum arg arg = 0; arg < ARG_COUNT; arg++)
        values[arg] = NO_NUMBER;
    for (size_t i = 0; i < event->args.count; i++) {
        struct str key = json_member_key(&event->args, i);
        for (enum arg arg = 0; arg < ARG_COUNT; arg++)
            if (str_is(key, names[arg]))
                values[arg] = number_or_none(json_member_value(&event->args, i));
    }
}

const char *memory_event_read(struct memory_event *out, struct buf *device,
                              const struct raw_event *event) {
    struct allocation *allocation = &out->allocation;
    if (allocation->kind == LEVEL_WAS_READ)
        return read_counter(allocation, device, event);
    int64_t values[ARG_COUNT];
    read_args(values, event);
    if (values[BYTES] == NO_NUMBER || values[DEVICE_TYPE] == NO_NUMBER)
        return "it lacks a number for \"Bytes\" or \"Device Type\"";
    bool is_cpu = values[DEVICE_TYPE] == CPU_TYPE;
    allocation->bytes = values[BYTES];
    allocation->address = values[ADDRESS] != NO_NUMBER ? (uint64_t)values[ADDRESS] : 0;
    allocation->level = is_cpu ? NO_NUMBER : values[ALLOCATED]; /* a CPU's total goes stale */
    out->reserved = MAX(values[RESERVED], 0);
    if (is_cpu)
        buf_puts(device, "\"cpu/0\"");
    else
        buf_printf(device, "\"gpu/%" PRId64 "\"", MAX(values[DEVICE_ID], 0));
    return allocation->level < 0 && allocation->level != NO_NUMBER
               ? "its \"Total Allocated\" is negative"
               : NULL;
}
