/* Allocation that does not return failure.
 * A report that lacks part of its input is worthless, so running out of memory ends the work: the
 * program installs one handler, and no caller checks for NULL. Release with free(). */
#pragma once

#include <assert.h>
#include <stddef.h>
#include <stdint.h>

#define ARRAY_LEN(array) (sizeof(array) / sizeof *(array))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
/* -1, 0 or 1, for comparison functions. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* For a function that must be compiled anew for each caller's constants. */
#define ALWAYS_INLINE inline __attribute__((always_inline))
/* For a parameter that a table of functions prescribes. */
#define MAYBE_UNUSED __attribute__((unused))

/* `handler` may be called on any thread and must not return. Without one, the program aborts. */
void mem_set_handler(void (*handler)(void));
_Noreturn void mem_exhausted(void);

/* Makes large blocks go back to the system when they are freed. Call it first. */
void mem_setup(void);

/* Passes on what a library allocated, unless that is NULL. */
void *mem_check(void *block);

/* Zeroed. */
void *mem_alloc(size_t count, size_t size);
/* As realloc(): new bytes are not zeroed. */
void *mem_resize(void *block, size_t count, size_t size);
