/* Growable arrays. A zeroed one is empty, and growing one moves its items.
 * The macros evaluate `v` more than once, so give them a plain address. */
#pragma once

#include <stdlib.h>

#include "base/memory.h"

#define VEC(type)        \
    struct {             \
        type *at;        \
        size_t len, cap; \
    }

/* Makes room for `more` items after the last. */
#define vec_reserve(v, more)                                                                   \
    ((v)->cap - (v)->len < (more)                                                              \
         ? (void)((v)->at = vec_grown((v)->at, &(v)->cap, (v)->len + (more), sizeof *(v)->at)) \
         : (void)0)

/* Variadic, so that the item can be a compound literal. */
#define vec_push(v, ...) (vec_reserve(v, 1), (v)->at[(v)->len] = (__VA_ARGS__), (void)(v)->len++)

/* Adds zeroed items until there are at least `count`. */
#define vec_extend(v, count)                                                                     \
    (!(v)->at || (v)->len < (count)                                                              \
         ? (void)((v)->at = vec_extended((v)->at, &(v)->len, &(v)->cap, count, sizeof *(v)->at)) \
         : (void)0)

/* The address of item `index` in an array that serves as a map; items start as zero. */
#define vec_slot(v, index) (vec_extend(v, (size_t)(index) + 1), &(v)->at[index])

#define vec_append(v, items, count) \
    (vec_reserve(v, count), vec_copy_in((v)->at, &(v)->len, items, count, sizeof *(v)->at))

#define vec_sort(v, compare) \
    ((v)->len > 1 ? qsort((v)->at, (v)->len, sizeof *(v)->at, compare) : (void)0)

#define vec_last(v) ((v)->at[(v)->len - 1])
#define vec_free(v) (free((v)->at), (v)->at = NULL, (v)->len = (v)->cap = 0)

/* Declares `item` as a pointer to each item in turn. The array must not grow meanwhile. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is being declared */
#define vec_each(item, v) \
    for (__typeof__(&*(v)->at) item = (v)->at; (item) && (item) < (v)->at + (v)->len; (item)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* For the macros above. */
__attribute__((returns_nonnull)) void *vec_grown(void *items, size_t *cap, size_t needed,
                                                 size_t size);
__attribute__((returns_nonnull)) void *vec_extended(void *items, size_t *len, size_t *cap,
                                                    size_t count, size_t size);
void vec_copy_in(void *items, size_t *len, const void *from, size_t count, size_t size);
