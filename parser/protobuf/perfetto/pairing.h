/* The markers of one lane, paired as they come, with the result that match_stack() would give.
 *
 * Nearly all markers come in the order of their times, so an end can finish the latest begin at
 * once. If both were kept until the file ends, Perfetto would take 17% longer and 45% more memory.
 * A marker that comes late turns the spans that end after it back into markers, which then wait for
 * the matcher. */
#pragma once

#include "trace/match.h"

/* Starts zeroed. */
struct pairing {
    span_list finished; /* in the order of their ends */
    span_list waiting;
    loss_list losses;
    size_t open;            /* so many of the last that wait are begins which an end may finish */
    int64_t latest;         /* the time of the latest marker or loss */
    uint32_t site_for_ends; /* of the spans that are taken apart */
};

void pairing_add_begin(struct pairing *pairing, struct span begin);
/* The end must be nameless, and add nothing to its begin. */
void pairing_add_end(struct pairing *pairing, struct span end);
/* For any other end, and for a whole span. */
void pairing_add_other(struct pairing *pairing, struct span record);
void pairing_add_loss(struct pairing *pairing, struct span loss);

/* Pairs what waits, and hands over all spans. The caller frees them. */
span_list pairing_finish(struct pairing *pairing, struct matcher *matcher);
void pairing_free(struct pairing *pairing);
