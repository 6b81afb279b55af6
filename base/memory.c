#include "base/memory.h"

#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

static void (*on_exhausted)(void);

/* By itself, glibc soon keeps blocks of up to 32 MiB, and arrays that grow leave many such holes.
 * It may keep a chunk of input, which every file needs again, but nothing much larger. */
void mem_setup(void) {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 320 << 10);
    mallopt(M_TRIM_THRESHOLD, 8 << 20);
#endif
}

void mem_set_handler(void (*handler)(void)) {
    on_exhausted = handler;
}

_Noreturn void mem_exhausted(void) {
    if (on_exhausted)
        on_exhausted();
    abort();
}

void *mem_check(void *block) {
    if (!block)
        mem_exhausted();
    return block;
}

void *mem_alloc(size_t count, size_t size) {
    return mem_check(calloc(MAX(count, 1), MAX(size, 1)));
}

void *mem_resize(void *block, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        mem_exhausted();
    return mem_check(realloc(block, MAX(bytes, 1)));
}
