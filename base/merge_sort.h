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

/* A merge borrows room for at most this many items; a longer one is split into such merges. */
enum { SORT_MAX_SCRATCH = 1 << 17 };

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

static void sort_reverse(sort_item *from, sort_item *to) {
    for (; to - from > 1; from++) {
        sort_item last = *--to;
        *to = *from;
        *from = last;
    }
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
    if (right - left <= MIN(end - right, SORT_MAX_SCRATCH)) {
        sort_merge_upward(left, right, end, scratch);
    } else if (end - right <= SORT_MAX_SCRATCH) {
        sort_merge_downward(left, right, end, scratch);
    } else {
        sort_item *left_cut = left + (right - left) / 2;
        sort_item *right_cut = sort_lower_bound(right, end, left_cut);
        sort_item *border = left_cut + (right_cut - right);
        sort_reverse(left_cut, right);
        sort_reverse(right, right_cut);
        sort_reverse(left_cut, right_cut);
        sort_merge(left, left_cut, border, scratch);
        sort_merge(border, right_cut, end, scratch);
    }
}

static void merge_sort(sort_item *items, size_t count) {
    if (count < 2)
        return;
    /* The stretches that are already in order get merged as a binary counter carries. */
    sort_item *pending[65], *at = items, *end = items + count;
    size_t depth = 0;
    sort_scratch scratch = {0};
    for (size_t stretches = 1; at < end; stretches++) {
        pending[depth++] = at++;
        for (; at < end && !SORT_PRECEDES(at, at - 1); at++)
            mem_fetch_ahead(at);
        for (size_t carry = stretches; depth > 1 && (carry % 2 == 0 || at == end); carry /= 2) {
            depth--;
            sort_merge(pending[depth - 1], pending[depth], at, &scratch);
        }
    }
    vec_free(&scratch);
}
