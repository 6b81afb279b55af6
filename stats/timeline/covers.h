/* Which of some spans covers an instant on a thread: of several, the one that started last. */
#pragma once

#include "trace/span.h"

struct cover {
    uint32_t thread;
    uint32_t value; /* what a search that finds it returns; not 0 */
    struct span span;
};

typedef VEC(struct cover) cover_list;

/* Starts zeroed. */
struct covers {
    VEC(struct cover_step) steps;
    struct {
        uint32_t thread, value;
        int64_t from, to;
    } latest; /* the answer last given, and where it holds; `gpu` takes 5% longer without it */
};

/* In the order of span_compare(). */
void covers_sort(cover_list *list);

/* Each reorders the list, and is called at most once, in this order. What is added for any thread
 * counts where a thread has nothing of its own. */
void covers_add_by_thread(struct covers *covers, cover_list *list);
void covers_add_for_any_thread(struct covers *covers, cover_list *list);
/* Instead of those: `value` holds on all threads until the next step. Steps ascend. */
void covers_add_step(struct covers *covers, int64_t from, uint32_t value);

void covers_free(struct covers *covers);

/* The slow half of covers_at(). */
uint32_t covers_search(struct covers *covers, uint32_t thread, int64_t instant);

/* 0 if nothing covers it. */
static inline uint32_t covers_at(struct covers *covers, uint32_t thread, int64_t instant) {
    bool is_known = instant >= covers->latest.from && instant < covers->latest.to;
    if (is_known && thread == covers->latest.thread)
        return covers->latest.value;
    return covers_search(covers, thread, instant);
}
