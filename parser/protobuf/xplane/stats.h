/* The stats of an XPlane, which are its args. Their names and ids hold within one plane. */
#pragma once

#include "base/id_map.h"
#include "parser/protobuf/wire.h"
#include "trace/trace.h"

/* What a stat is good for. One may have several uses. */
enum stat_use {
    STAT_HLO_OP,
    STAT_TF_OP,
    STAT_CATEGORY,
    STAT_OUTPUT_SHAPE,
    STAT_STEP,
    STAT_FIRST_ARG,
    STAT_TEXTS = STAT_FIRST_ARG + MAX_ARG_KEYS, /* the text of those above is kept */
    STAT_CORRELATION = STAT_TEXTS,
    STAT_MEMORY_DETAILS,
    STAT_FLOPS,
    STAT_TO_LIST, /* its name is yet to be added to the args that spans have */
};

/* Zero it and set `trace`, and `listed` if the request is for the names of args. */
struct stat_names {
    struct trace *trace;
    struct interner *listed;
    VEC(struct str) texts; /* borrowed from the plane */
    struct id_map index;   /* by a stat's id: 1 + an index into `texts` */
    struct id_map uses;    /* by a stat's id: a set of them */
    struct buf scratch;
};

/* What the stats of an event say, as far as the query cares. */
struct stats {
    struct site_stats {
        uint32_t found;             /* a set of uses */
        uint32_t texts[STAT_TEXTS]; /* strings of the trace */
    } of_site;
    int64_t correlation, bytes, flops; /* or NO_NUMBER */
};

#define NO_STATS ((struct stats){.correlation = NO_NUMBER, .bytes = NO_NUMBER, .flops = NO_NUMBER})

/* Takes in an XStatMetadata. */
void stat_names_add(struct stat_names *names, uint64_t id, struct str metadata);
void stat_names_free(struct stat_names *names);

/* Of an XStat. The value is valid until the next call. Each is STR_NULL if it has none. */
struct str stat_name(const struct stat_names *names, struct str stat);
struct str stat_value(struct stat_names *names, struct str stat);

/* Takes in an XStat, which overrides any earlier one of its name. */
void stats_add(struct stats *stats, struct stat_names *names, struct str stat);
