/* The instants and counters that are about memory: PyTorch's `[memory]` and `[OutOfMemory]`, and
 * MXNet's `Memory: DEVICE`. */
#pragma once

#include "parser/chrome/event.h"
#include "trace/allocation.h"

struct memory_event {
    struct allocation allocation;
    int64_t reserved;
};

/* Whether it is one, and if so of which kind. */
bool event_is_about_memory(const struct raw_event *event, char phase, enum allocation_kind *kind);

/* Reads its args, and spells its device as a JSON string. Returns NULL, or why it cannot be used.
 */
const char *memory_event_read(struct memory_event *out, struct buf *device,
                              const struct raw_event *event);
