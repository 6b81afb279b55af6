/* A producer's way of using the Chrome trace format. A dialect only labels sites.
 * It is recognised after the whole file is read, because its signs may come last. */
#pragma once

#include "parser/chrome/catalog.h"

#include "parser/lanes.h"

/* One distinct event. Texts are decoded, and STR_NULL where it lacks them. */
struct event {
    const struct catalog *catalog;
    size_t entry;
    struct trace *trace;
    struct str name, category, pid, tid, process_name;
};

/* Known only if a dialect lists it and the query needs it. */
static inline struct str event_arg(const struct event *event, const char *name) {
    return catalog_arg(event->catalog, event->entry, name);
}

static inline bool event_has_arg(const struct event *event, const char *name) {
    return catalog_has_arg(event->catalog, event->entry, name);
}

/* It is read if the request has something that it is for, or always if it is for nothing. */
struct dialect_arg {
    const char *name;
    bit_set for_keys, for_numbers;
    bool for_arguments, for_compiled;
};

/* All but `name` and `help` may be left out. */
struct dialect {
    const char *name, *help;
    const struct dialect_arg *args;   /* ends with a zeroed one */
    const struct number_arg *numbers; /* likewise; each is read if its number is wanted */
    bit_set own_numbers;              /* that are always wanted, since `finish` looks at them */
    bit_set
        rare_numbers; /* those of them that it seldom needs, and so are left out when skimming */
    const char *const *marks; /* args for event_has_arg() alone; ends with NULL */

    /* Any one of these signs is enough. */
    const char *const *header_keys; /* ends with NULL */
    bool (*is_sign)(const struct event *event);
    /* This one counts only if no dialect has those. */
    bool (*is_weak_sign)(const struct event *event);
    /* For what cannot wait for the end, such as the unit. Returns whether the head shows this
     * dialect, and if so or if `chosen`, adjusts the plan. */
    bool (*prepare)(struct str head, bool chosen, const struct request *request,
                    struct scan_plan *plan);

    /* Each site comes as the plain format has it, and goes through these three in turn. */
    void (*label_job)(const struct event *event, struct site *site);
    enum lanes lanes;
    void (*label)(const struct event *event, struct site *site);
    /* Takes what it needs from the header, once the sites are labelled. */
    void (*finish)(const struct catalog *catalog);

    int64_t overhang;         /* as in the trace */
    bool dispatches_ops;      /* likewise */
    bool pairs_in_file_order; /* its markers, rather than by time */
    bool flat;                /* spans do not nest */
    bool stays_open;          /* a file without its closing brackets is normal */
};

/* Makes "PREFIX#N" the op "PREFIX*". Returns whether the site's op had that form. */
bool label_step(struct trace *trace, struct site *site, const char *prefix);
/* Gives the site `signature`, unless that is empty, and frees it. */
void label_signature(struct trace *trace, struct site *site, struct buf *signature);
/* Notes the GPU models of the header's "deviceProperties". */
void note_gpus(const struct catalog *catalog);
