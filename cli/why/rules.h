/* Every kind of finding, defined once: how it is found, and what is said of it. */
#pragma once

#include "cli/why/diagnosis.h"

struct advice {
    const char *format; /* of the inputs that it is for; NULL for any */
    const char *text;
    const char *family; /* of the ops that it is for; NULL for any */
};

/* What a finding says where the run is the host's, or where it is a device's. */
struct wording {
    const char *sentence; /* `@` stands for its subject, `#` for its amount, `$` for the device */
    struct advice advice[12]; /* the first that fits; the last is for anything */
};

struct rule {
    const char *name;
    void (*find)(struct diagnosis *diagnosis, const struct rule *rule);
    enum cost_kind kind;               /* for a function that goes by the costs */
    double least_percent;              /* of a run */
    struct wording on_host, on_device; /* the second may be left out */
    bool is_fatal;
    bool is_outside_sum; /* its cost is no part of a usual run */
};

/* In the order in which they are tried. Ends with a zeroed row. */
extern const struct rule rules[];

/* Whether it is only where the time goes, and no fault. */
static inline bool rule_is_ordinary(const struct rule *rule) {
    return rule->kind == COST_HOT_OP;
}

/* What people call the subject of a cost. */
const char *subject_of(struct diagnosis *diagnosis, const struct cost_key *key);

/* As diagnosis_begin(), and then it applies every rule. */
bool diagnose(struct diagnosis *diagnosis, struct work *work, struct tally *tally);
