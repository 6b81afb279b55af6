#include "stats/timeline/frames.h"

struct user_frame {
    const struct span *span;
    size_t caller; /* 1 + its index, or 0 */
};

struct frame_range {
    size_t from, to;
};

static struct frame_range add_track(struct frames *frames, const struct trace *trace,
                                    const struct track *track) {
    struct frame_range range = {frames->all.len};
    size_t caller = 0;
    vec_each (span, &track->spans) {
        if (site_key(trace, span_site(trace, span), KEY_SOURCE) == 0)
            continue;
        while (caller != 0 && span_end(frames->all.at[caller - 1].span) <= span->start)
            caller = frames->all.at[caller - 1].caller;
        vec_push(&frames->all, (struct user_frame){span, caller});
        caller = frames->all.len;
    }
    range.to = frames->all.len;
    return range;
}

void frames_find(struct frames *frames, const struct trace *trace) {
    size_t most = 0;
    vec_each (track, &trace->tracks) {
        if (track->scope != SCOPE_PYTHON)
            continue;
        struct frame_range range = *vec_slot(&frames->of_threads, track->thread) =
            add_track(frames, trace, track);
        if (range.to - range.from > most) {
            most = range.to - range.from;
            frames->main_thread = track->thread;
        }
    }
}

void frames_free(struct frames *frames) {
    vec_free(&frames->all);
    vec_free(&frames->of_threads);
}

const struct span *frames_around(const struct frames *frames, uint32_t thread,
                                 struct interval time) {
    if (frames->all.len == 0)
        return NULL;
    bool has_own = thread < frames->of_threads.len &&
                   frames->of_threads.at[thread].to > frames->of_threads.at[thread].from;
    struct frame_range range = frames->of_threads.at[has_own ? thread : frames->main_thread];
    int64_t half = (time.to - time.from) / 2, middle = time.from + half;
    size_t after = range.from; /* the first that starts after the middle */
    for (size_t end = range.to; after < end;) {
        size_t probe = (after + end) / 2;
        if (frames->all.at[probe].span->start <= middle)
            after = probe + 1;
        else
            end = probe;
    }
    for (size_t number = after > range.from ? after : 0; number != 0;
         number = frames->all.at[number - 1].caller) {
        const struct span *span = frames->all.at[number - 1].span;
        if (span_end(span) > middle &&
            MIN(span_end(span), time.to) - MAX(span->start, time.from) >= half)
            return span;
    }
    return NULL;
}
