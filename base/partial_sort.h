/* Quickselect for one type of number: it puts in order only the positions that are wanted. With
 * qsort(), make-report takes 53% longer.
 *
 * Define SORT_NUMBER as the type. Including this file, once in a source file, then defines
 * partial_sort(). */
#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"

typedef SORT_NUMBER sort_number;

/* Pivots are scattered, since the times of a trace are periodic. */
static size_t sort_next_pivot(uint64_t *state, size_t count) {
    *state = *state * UINT64_C(6364136223846793005) + 1;
    return (size_t)((*state >> 32) * MIN(count, UINT32_MAX) >> 32);
}

/* Moves the values below `pivot`, or also those equal to it, to the front. Returns how many. */
static size_t sort_partition(sort_number *values, size_t count, sort_number pivot,
                             bool with_equal) {
    size_t front = 0;
    for (size_t i = 0; i < count; i++) { /* without a branch, which would be guessed wrong */
        sort_number value = values[i];
        values[i] = values[front];
        values[front] = value;
        front += with_equal ? value <= pivot : value < pivot;
    }
    return front;
}

/* Gives the positions [from, to) the values that a full sort would. */
static void partial_sort(sort_number *values, size_t count, size_t from, size_t to) {
    uint64_t scatter = count;
    while (count > 1 && from < MIN(to, count)) {
        sort_number pivot = values[sort_next_pivot(&scatter, count)];
        size_t below = sort_partition(values, count, pivot, false);
        size_t done = below > 0 ? below : sort_partition(values, count, pivot, true);
        partial_sort(values, below, from, to);
        values += done;
        count -= done;
        from -= MIN(from, done);
        to -= MIN(to, done);
    }
}
