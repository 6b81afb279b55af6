/* What a span has from those above it: its ancestors, its caller, or the call that launched it. */
#pragma once

#include "stats/timeline/callers.h"
#include "stats/timeline/frames.h"
#include "stats/timeline/launches.h"
#include "stats/timeline/modules.h"
#include "stats/timeline/slice.h"
#include "trace/keys.h"

/* What a span hands down to those inside it. */
struct lineage {
    uint32_t op, path, stack;
    uint32_t op_site, annotation_site; /* the innermost of each: 1 + a site, or 0 */
    uint32_t forward_module;
    enum phase phase;
    enum stage stage;
    bool is_under; /* it or a span above it matches --under */
};

struct lineages {
    const struct trace *trace;
    const struct callers *callers;
    struct paths *paths;
    bit_set wanted;          /* parts of the context */
    struct regex_memo under; /* its pattern may be NULL */
    struct modules modules;
    bool has_modules;
    struct frames frames;

    VEC(struct lineage) of_ancestors; /* by depth */
    uint32_t latest_caller;           /* on another thread: 1 + its number */
    struct lineage of_latest_caller;

    struct launches launches;
    size_t handed_down_count;
    enum context_part handed_down[CONTEXT_COUNT]; /* from a launch to its device spans */
    VEC(uint32_t) of_launches;                    /* those parts of each, by its number */
};

/* Set the fields up to `under`, which are borrowed, and zero the rest. */
void lineages_init(struct lineages *l);

/* Whether any part that is wanted can come from another span. */
bool lineages_matter(const struct lineages *l);

/* Completes contexts that have only the spans' own runs. Each track's slices must come in order,
 * and the host's before the devices'. */
void lineages_follow(struct lineages *l, const struct slice *slice, struct context *contexts);
void lineages_free(struct lineages *l);
