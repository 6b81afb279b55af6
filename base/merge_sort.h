/* A merge sort for one type, which takes linear time on nearly sorted items and little memory.
 * qsort() would call through a pointer for each comparison, and copy the whole array.
 *
 * Define SORT_ITEM as the type, and SORT_PRECEDES as a function of two pointers to it. Including
 * this file, once in a source file, then defines merge_sort(). It is not stable. */
#include <stdbool.h>
#include <string.h>

#include "base/vec.h"

typedef SORT_ITEM sort_item;
typedef VEC(sort_item) sort_scratch;

/* The first of the sorted [from, to) that does not precede `key`. */
static sort_item *sort_lower_bound(sort_item *from, sort_item *to, const sort_item *key) {
    while (from < to) {
        sort_item *middle = from + (to - from) / 2;
        if (SORT_PRECEDES(middle, key))
            from = middle + 1;
        else
            to = middle;
    }
    return from;
}

static void sort_merge_upward(sort_item *left, sort_item *right, sort_item *end,
                              sort_scratch *held) {
    vec_append(held, left, (size_t)(right - left));
    for (const sort_item *next = held->at; left < right; left++)
        *left = right < end && SORT_PRECEDES(right, next) ? *right++ : *next++;
}

static void sort_merge_downward(sort_item *left, sort_item *right, sort_item *end,
                                sort_scratch *held) {
    vec_append(held, right, (size_t)(end - right));
    for (const sort_item *next = held->at + held->len; end > right;)
        *--end = right > left && SORT_PRECEDES(next - 1, right - 1) ? *--right : *--next;
}

/* Merges the sorted [left, right) and [right, end). */
static void sort_merge(sort_item *left, sort_item *right, sort_item *end, sort_scratch *scratch) {
    if (left == right || right == end)
        return;
    if (!SORT_PRECEDES(right, right - 1))
        return;
    /* Only where the two overlap does anything move. */
    left = sort_lower_bound(left, right, right);
    end = sort_lower_bound(right, end, right - 1);
    scratch->len = 0;
    if (right - left <= end - right)
        sort_merge_upward(left, right, end, scratch);
    else
        sort_merge_downward(left, right, end, scratch);
}

static void merge_sort(sort_item *items, size_t count) {
    if (count < 2)
        return;
    /* The parts that are already in order get merged as a binary counter carries. */
    sort_item *pending[65], *at = items, *end = items + count;
    size_t depth = 0;
    sort_scratch scratch = {0};
    for (size_t parts = 1; at < end; parts++) {
        pending[depth++] = at++;
        while (at < end && !SORT_PRECEDES(at, at - 1))
            at++;
        for (size_t carry = parts; depth > 1 && (carry % 2 == 0 || at == end); carry /= 2) {
            depth--;
            sort_merge(pending[depth - 1], pending[depth], at, &scratch);
        }
    }
    vec_free(&scratch);
}
