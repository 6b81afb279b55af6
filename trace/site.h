/* Everything about a span but its times and numbers, shared by all spans that agree in it. */
#pragma once

#include "base/vec.h"
#include "trace/scope.h"

/* How many arg.NAME keys one query can name. */
enum { MAX_ARG_KEYS = 8 };

/* Each has a row in keys.c. */
enum key {
    KEY_OP,
    KEY_NAME,
    KEY_BASE,
    KEY_NODE,
    KEY_SIGNATURE,
    KEY_SHAPE,
    KEY_DTYPE,
    KEY_CATEGORY,
    KEY_THREAD,
    KEY_PROCESS,
    KEY_THREAD_NAME,
    KEY_PROCESS_NAME,
    KEY_DEVICE,
    KEY_FILE,
    KEY_RANK,
    KEY_RUN,
    KEY_STEP,
    KEY_LAUNCHER,
    KEY_MODULE,
    KEY_PHASE,
    KEY_STAGE,
    KEY_SOURCE,
    KEY_FAMILY,
    KEY_KIND,
    KEY_PARENT,
    KEY_PATH,
    KEY_STACK,
    KEY_SIMD,
    KEY_PAR,
    KEY_NNPA,
    KEY_FIRST_ARG, /* from here on, the arg.NAME keys that one query names */
    KEY_COUNT = KEY_FIRST_ARG + MAX_ARG_KEYS,

    /* No query names these, but sites keep them as they do keys. */
    KEY_MARKED_STEP = KEY_COUNT, /* the program's own number for the run that it marks */
    KEY_SPARE_LAUNCHER,          /* the launcher of a device span, if nothing else tells it */
    KEY_LANE, /* what its spans nest in, where several of those share its thread's name */
    KEY_WORK, /* the producer's own word for what a device span does, where its op may not tell */
    KEY_PRODUCERS_OP,    /* what the op was, if the user has renamed it */
    KEY_ARGUMENT_DIMS,   /* a JSON list, with an item for each argument */
    KEY_ARGUMENT_VALUES, /* likewise */
    KEY_COLLECTIVE,      /* the producer's word for what a kernel does with other ranks */
    KEY_PROCESS_GROUP,   /* the name of those ranks */
    KEY_OF_SITES_COUNT,
};

FITS_A_SET(KEY_COUNT);

typedef VEC(enum key) key_list;

#define RUN_KEYS (BIT(KEY_RUN) | BIT(KEY_STEP))
#define PATH_KEYS (BIT(KEY_PATH) | BIT(KEY_STACK)) /* their values are paths, and not strings */
#define SHAPE_KEYS (BIT(KEY_SIGNATURE) | BIT(KEY_SHAPE) | BIT(KEY_DTYPE))
#define ARG_PREFIX "arg."

static inline bool key_is_arg(enum key key) {
    return key >= KEY_FIRST_ARG;
}

enum role { ROLE_SPAN, ROLE_PUSH, ROLE_POP, ROLE_NONE };

/* Of training. Of the phases of a span and those around it, the last in this list counts. */
enum phase { PHASE_NONE, PHASE_FORWARD, PHASE_DATA, PHASE_OPTIMIZER, PHASE_BACKWARD, PHASE_COUNT };

/* Of a server's step. */
enum stage {
    NO_SERVING_STEP,
    STAGE_UNSTATED,
    STAGE_IDLE,
    STAGE_PREFILL,
    STAGE_DECODE,
    STAGE_MIXED,
    STAGE_COUNT
};

/* Its texts are strings of the trace. A key is 0 where it is derived, or is null. */
struct site {
    /* The keys that many sites state. site_key() gives these and any other. */
    uint32_t op, name, node, signature, category;
    uint32_t thread, process, thread_name, process_name;
    uint32_t device, rank, kind;
    uint32_t rare_keys; /* the head of the others' list in the trace; 0 if it has none */

    uint32_t tag;   /* the name by which markers match; 0 for a nameless pop */
    uint32_t track; /* where its spans were put, if the reader adds them by site */
    uint32_t job;   /* a correlation id holds only among sites that agree in it */

    enum scope scope : 3;
    enum role role : 2;
    enum phase phase : 3; /* that it begins */
    enum stage stage : 3; /* likewise */
    bool marks_run : 1;
    bool may_be_stub : 1;  /* the profiler begins one more such run as it stops */
    bool is_flat : 1;      /* its spans are no call stack, although their scope's usually are */
    bool is_placed : 1;    /* a rule, built in or the user's, has said what its lane is */
    bool nests : 1;        /* its spans are a call stack, although their scope's usually are not */
    bool merges : 1;       /* into its parent, if it is the only child and has the same name */
    bool launches : 1;     /* an op: the launcher of device work started inside it */
    bool annotates : 1;    /* the launcher if there is no op */
    bool amends_push : 1;  /* a pop that has args, which win, or keys that its push may lack */
    bool cancels_push : 1; /* a pop with no usable time */
    uint8_t element_size;  /* of a collective's message, in bytes; 0 if unknown */
};

static_assert(sizeof(struct site) == 68, "a trace whose names all differ has a site for each span");

/* Where a site has room for a key. NULL for a rare one. */
static inline uint32_t *site_field(struct site *site, enum key key) {
    switch (key) {
    case KEY_OP: return &site->op;
    case KEY_NAME: return &site->name;
    case KEY_NODE: return &site->node;
    case KEY_SIGNATURE: return &site->signature;
    case KEY_CATEGORY: return &site->category;
    case KEY_THREAD: return &site->thread;
    case KEY_PROCESS: return &site->process;
    case KEY_THREAD_NAME: return &site->thread_name;
    case KEY_PROCESS_NAME: return &site->process_name;
    case KEY_DEVICE: return &site->device;
    case KEY_RANK: return &site->rank;
    case KEY_KIND: return &site->kind;
    default: return NULL;
    }
}

/* Pops and metadata leave no span behind. */
static inline bool site_has_spans(const struct site *site) {
    return site->role == ROLE_SPAN || site->role == ROLE_PUSH;
}
