#include "stats/timeline/covers.h"

#define ANY_THREAD UINT32_MAX

/* `value` holds from here until the next step of this thread. */
struct cover_step {
    uint32_t thread, value;
    int64_t from;
};

static int by_start(const void *left, const void *right) {
    const struct cover *a = left, *b = right;
    return span_compare(&a->span, &b->span);
}

static int by_thread(const void *left, const void *right) {
    const struct cover *a = left, *b = right;
    return a->thread != b->thread ? ORDER(a->thread, b->thread) : by_start(a, b);
}

void covers_sort(cover_list *list) {
    vec_sort(list, by_start);
}

static void add_steps(struct covers *covers, uint32_t thread, const struct cover *sorted,
                      size_t count) {
    VEC(const struct cover *) open = {0};
    for (size_t i = 0; i <= count; i++) {
        int64_t start = i < count ? sorted[i].span.start : INT64_MAX;
        while (open.len > 0 && span_end(&vec_last(&open)->span) <= start) {
            int64_t end = span_end(&vec_last(&open)->span);
            while (open.len > 0 && span_end(&vec_last(&open)->span) <= end)
                open.len--;
            uint32_t value = open.len > 0 ? vec_last(&open)->value : 0;
            vec_push(&covers->steps, (struct cover_step){thread, value, end});
        }
        if (i < count) {
            vec_push(&open, &sorted[i]);
            vec_push(&covers->steps, (struct cover_step){thread, sorted[i].value, start});
        }
    }
    vec_free(&open);
}

void covers_add_by_thread(struct covers *covers, cover_list *list) {
    vec_sort(list, by_thread);
    for (size_t first = 0, next = 0; first < list->len; first = next) {
        while (next < list->len && list->at[next].thread == list->at[first].thread)
            next++;
        add_steps(covers, list->at[first].thread, list->at + first, next - first);
    }
}

void covers_add_for_any_thread(struct covers *covers, cover_list *list) {
    covers_sort(list);
    add_steps(covers, ANY_THREAD, list->at, list->len);
}

void covers_add_step(struct covers *covers, int64_t from, uint32_t value) {
    vec_push(&covers->steps, (struct cover_step){ANY_THREAD, value, from});
}

void covers_free(struct covers *covers) {
    vec_free(&covers->steps);
}

/* Also narrows the interval in which the latest answer holds. */
static uint32_t search_thread(struct covers *covers, uint32_t thread, int64_t instant) {
    const struct cover_step *at = covers->steps.at;
    size_t low = 0, high = covers->steps.len;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (at[middle].thread != thread ? at[middle].thread < thread : at[middle].from <= instant)
            low = middle + 1;
        else
            high = middle;
    }
    if (low < covers->steps.len && at[low].thread == thread)
        covers->latest.to = MIN(covers->latest.to, at[low].from);
    if (low == 0 || at[low - 1].thread != thread)
        return 0;
    covers->latest.from = MAX(covers->latest.from, at[low - 1].from);
    return at[low - 1].value;
}

uint32_t covers_search(struct covers *covers, uint32_t thread, int64_t instant) {
    covers->latest.thread = thread;
    covers->latest.from = INT64_MIN;
    covers->latest.to = INT64_MAX;
    uint32_t own = search_thread(covers, thread, instant);
    covers->latest.value = own != 0 ? own : search_thread(covers, ANY_THREAD, instant);
    return covers->latest.value;
}
