/* The few single spans of each scope that come first in some order. */
#pragma once

#include "base/vec.h"
#include "stats/analysis.h"
#include "trace/keys.h"

enum call_time { CALL_START, CALL_TOTAL, CALL_SELF, CALL_TIME_COUNT };

/* The settings of the analysis. */
struct call_order {
    const key_list *keys; /* that each call is listed with */
    enum call_time by;
    bool ascends;
    size_t limit; /* 0 for all */
};

struct call {
    int64_t rank; /* lower comes first */
    int64_t time[CALL_TIME_COUNT];
    uint64_t place;
    uint32_t origin;
    uint32_t site;    /* while its trace lives */
    size_t first_key; /* after that: where its keys are */
    struct context context;
};

struct scope_calls {
    VEC(struct call) kept; /* in order, once it is finished */
    uint64_t selected;
    bool has_cutoff;
    int64_t cutoff; /* a call of a higher rank cannot make it */
};

struct calls {
    struct call_order order;
    struct scope_calls of[SCOPE_COUNT];
    VEC(uint32_t) keys;
};

/* Its state is a struct calls. */
extern const struct analysis calls_analysis;
