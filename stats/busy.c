#include "stats/busy.h"

void busy_close_track(struct busy *busy) {
    busy_close_interval(busy);
    span_list longer = busy->earlier, shorter = busy->intervals;
    busy->tracks += shorter.len > 0;
    if (shorter.len > longer.len) {
        longer = shorter;
        shorter = busy->earlier;
    }
    vec_append(&longer, shorter.at, shorter.len);
    vec_free(&shorter);
    busy->earlier = longer;
}

bool busy_finish(struct busy *busy, int64_t *out) {
    span_list all = busy->earlier;
    bool fits = busy->sum <= INT64_MAX;
    if (busy->tracks > 1) {
        spans_sort(&all);
        busy->sum = 0;
        busy_open_track(busy, all);
        vec_each (interval, &all)
            busy_add(busy, interval->start, span_end(interval));
        busy_close_interval(busy);
    }
    fits &= busy->sum <= INT64_MAX;
    *out = fits ? (int64_t)busy->sum : 0;
    vec_free(&all);
    *busy = (struct busy){0};
    return fits;
}
