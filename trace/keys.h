/* Every key, defined once: its name, and how its value follows where a reader has not stated it. */
#pragma once

#include "base/regex.h"
#include "trace/request.h"
#include "trace/trace.h"

/* What differs between the calls of one site. It comes from the timeline, and each may be 0. */
enum context_part {
    CONTEXT_RUN,
    CONTEXT_PARENT,   /* an op */
    CONTEXT_PATH,     /* one of the key source's paths */
    CONTEXT_STACK,    /* likewise */
    CONTEXT_LAUNCH,   /* 1 + the number of the host's span, or LAUNCHED_BEFORE_CAPTURE */
    CONTEXT_LAUNCHER, /* 1 + a site */
    CONTEXT_MODULE,   /* a class */
    CONTEXT_PHASE,
    CONTEXT_STAGE,
    CONTEXT_SOURCE, /* a string */
    CONTEXT_UNDER,  /* 1 if it or a span above it matches --under */
    CONTEXT_COUNT,
};

FITS_A_SET(CONTEXT_COUNT);

#define LAUNCHED_BEFORE_CAPTURE UINT32_MAX

/* Whether a CONTEXT_LAUNCH stands for a span. */
static inline bool is_a_launch(uint32_t launch) {
    return launch != 0 && launch != LAUNCHED_BEFORE_CAPTURE;
}

struct context {
    uint32_t of[CONTEXT_COUNT];
};

struct recording_keys {
    uint32_t file; /* a string */
    id_list steps; /* by run, from 0: the producer's number for it, or 0 */
};

/* Zero it and set the first three fields. It remembers each value that it has spelled. */
struct key_source {
    const struct trace *trace;
    /* Where derived values go. Each holds the trace's own under the same numbers. */
    struct interner *strings;
    struct paths *paths;

    /* What a fold knows of the trace's recordings; see struct runs. */
    const uint32_t *recording_of_site; /* NULL if it has only one */
    VEC(struct recording_keys) recordings;
    id_list spelled[KEY_FIRST_ARG]; /* by what it is spelled from: 1 + the string, or 0 */
    id_list kernel_families;        /* likewise; a kernel's name is read in its own way */
    struct buf scratch;
};

/* As key_value(). */
typedef uint32_t key_deriver(struct key_source *keys, const struct site *site,
                             const struct context *context);

struct key_info {
    const char *name, *help;
    key_deriver *derive; /* may be NULL */
    bit_set context;     /* the parts that `derive` looks at */

    bool numeric;
    key_deriver *remark; /* what people see beside the value; may be NULL */
    bool is_an_op;       /* and so is renamed */
};

/* The arg.NAME keys share the last row. */
extern const struct key_info key_infos[KEY_FIRST_ARG + 1];

static inline const struct key_info *key_info(enum key key) {
    return &key_infos[MIN(key, KEY_FIRST_ARG)];
}

/* A string of the source, or one of its paths for PATH_KEYS; 0 for null. */
uint32_t key_value(struct key_source *keys, enum key key, const struct site *site,
                   const struct context *context);
/* Whether a value of the key matches the memo's pattern. */
bool key_matches(struct key_source *keys, enum key key, struct regex_memo *memo, uint32_t value);
void key_source_free(struct key_source *keys);

bit_set keys_in(const key_list *keys);
/* With those that follow from them. */
bit_set keys_implied(bit_set keys);
/* The parts of the context that these keys depend on. */
bit_set keys_context(bit_set keys);

/* Whether `name` is a built-in key, or arg.NAME for any NAME. The error lists the valid names. */
bool key_check_name(struct str name, struct error *err);
/* Adds the key called `name` to those wanted. */
bool request_add_key(struct request *request, struct str name, enum key *out, struct error *err);
/* Whether `name` is a built-in key, or an arg that is wanted. */
bool request_find_key(const struct request *request, struct str name, enum key *out);
/* NULL for an arg that is not in use. */
const char *request_key_name(const struct request *request, enum key key);
