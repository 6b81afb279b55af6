/* One input, read: spans on tracks, or the summaries of a ready-made table.
 * Readers label what they find; nothing here says which producer wrote it. */
#pragma once

#include "trace/allocation.h"
#include "trace/collective.h"
#include "trace/measure.h"
#include "trace/origin.h"
#include "trace/paths.h"
#include "trace/request.h"
#include "trace/span.h"
#include "trace/warnings.h"

/* The longest string that is kept. */
enum { MAX_STRING_MIB = 1, MAX_STRING = MAX_STRING_MIB << 20 };

/* In a column of numbers, for a span that lacks that one. */
#define NO_NUMBER INT64_MIN

/* A link in a site's list. Links never change, so copies of a site may share them. */
struct rare_key {
    enum key key;
    uint32_t value;
    uint32_t next; /* 1 + an index, or 0 */
};

/* The spans of one thread in one scope. */
struct track {
    span_list spans;
    uint32_t thread;
    uint32_t sibling; /* 1 + the index of the thread's track before it, or 0 */
    enum scope scope;
    bool flat;  /* its spans are not a call stack, although their scope's usually are */
    bool nests; /* they are one, although their scope's usually are not */
};

/* What the places of spans count. A database's rows count on from one table to the next. */
enum place_unit { PLACE_BYTE, PLACE_LINE, PLACE_ROW };

/* Keeps apart the identities by which different parts of the program find their sites. */
enum site_family {
    SITES_OF_READER,
    SITES_OF_MATCHER,
    SITES_OF_ATRACE,
    SITES_OF_DIALECT,
};

/* A directory reads a file only if it reads none whose precedence comes earlier. So a format that a
 * release adds never changes what a directory gave before. */
enum precedence { BEFORE_ALL_FORMATS, AFTER_OLDER_FORMATS, AFTER_ALL_FORMATS, PRECEDENCE_COUNT };

/* A row of a ready-made table. There may be millions, so it keeps only the measures that it has. */
struct summary {
    uint32_t site;
    uint32_t origin;      /* an index into the trace's origins */
    uint32_t run;         /* within that origin; 0 for none */
    uint32_t first_value; /* an index into the trace's stated values */
    uint32_t known;       /* the set of its measures, whose values lie there in this order */
    uint32_t unstated;    /* those that its calls may have had, so that a sum would be too low */
};

static_assert(MEASURE_COUNT <= 32, "a summary has half a bit_set for its measures");

struct trace {
    const char *path;
    const struct request *request;
    struct error *err;

    struct interner strings; /* valid UTF-8 */
    VEC(struct site) sites;
    VEC(struct rare_key) rare_keys;
    struct interner site_index;  /* the identities that trace_find_site() has seen */
    VEC(uint32_t) indexed_sites; /* the site of each of those */
    VEC(struct track) tracks;
    VEC(uint32_t) latest_tracks; /* by thread: 1 + the index of its last track, or 0 */
    struct paths paths;          /* those that the rows of a table state */

    VEC(int64_t) numbers[NUMBER_COUNT]; /* by a span's row; a column ends after its last value */
    uint32_t number_rows;
    enum place_unit place_unit;
    int64_t overhang;         /* a child may seem to outlast its parent by this many nanoseconds */
    int64_t rounding;         /* a span may seem to start this long before the one before it ends */
    VEC(uint64_t) run_places; /* where each run of a text log starts */

    allocation_list allocations;
    VEC(int64_t) reserved; /* by the site of those: the most that its allocator held */
    collective_list
        collectives; /* that a part of `opstat ranks` states; others follow from spans */

    bool dispatches_ops; /* its runtime spends time on each op, between and around their work */
    bool needs_more;     /* than a reader takes when it skims */

    bool is_table;
    bool has_whole_stacks; /* each row's path names all that it ran under */
    VEC(struct summary) summaries;
    VEC(int64_t) stated_values;
    int64_t stated_busy[SCOPE_COUNT]; /* where a table states it; else -1 */
    struct saved_report *saved;       /* NULL unless the table is one; owned */

    /* How it stands to other inputs, as far as its reader knows. */
    const char *sums_up; /* the format of the timeline that the same profiler writes; may be NULL */
    bool is_excerpt;     /* of some other input */
    enum precedence precedence;

    origin_list origins; /* the file itself, or those that a saved report was made from */
    struct warnings warnings;
    struct buf scratch;

    struct trace *next; /* the one that follows it in the same input; owned */
};

/* Borrows its arguments for as long as the trace lives. Failures that arise while it is filled go
 * to `err`, which readers check when they finish. */
void trace_init(struct trace *trace, const char *path, const struct request *request,
                struct error *err);
void trace_free(struct trace *trace);
/* Begins the trace that follows `last` in its input, and is the `number`th there. It is called
 * PATH#NUMBER after `first`. */
struct trace *trace_add_next(const struct trace *first, struct trace *last, size_t number);

void trace_set_format(struct trace *trace, const char *name);

/* Mends invalid UTF-8. Past MAX_STRING it sets the trace's error. */
uint32_t trace_string(struct trace *trace, struct str text);
PRINTF_LIKE(2) uint32_t trace_printf(struct trace *trace, const char *format, ...);

static inline struct str trace_text(const struct trace *trace, uint32_t id) {
    return interned(&trace->strings, id);
}

/* A key as the reader stated it: a string of the trace or one of its paths, or 0. */
static inline uint32_t site_key(const struct trace *trace, const struct site *site, enum key key) {
    uint32_t link = site->rare_keys;
    const uint32_t *field = site_field((struct site *)site, key);
    if (field)
        return *field;
    for (; link != 0; link = trace->rare_keys.at[link - 1].next)
        if (trace->rare_keys.at[link - 1].key == key)
            return trace->rare_keys.at[link - 1].value;
    return 0;
}

void site_set_key(struct trace *trace, struct site *site, enum key key, uint32_t string);

static inline void site_set(struct trace *trace, struct site *site, enum key key, struct str text) {
    site_set_key(trace, site, key, trace_string(trace, text));
}

/* One for each KEY_FIRST_ARG + i. */
void site_set_args(struct trace *trace, struct site *site,
                   const uint32_t strings[static MAX_ARG_KEYS]);

/* Sets the name, and from it the op and the tag. */
void site_name(struct trace *trace, struct site *site, struct str name);
uint32_t trace_add_site(struct trace *trace, const struct site *site);

/* Sets `*index` to the site that the caller knows by the bytes `identity`. If there was none yet,
 * it adds a zeroed one and returns it, for the caller to fill before any other is added. Else NULL.
 */
struct site *trace_find_site(struct trace *trace, enum site_family family, struct str identity,
                             uint32_t *index);

/* Frees what that needs, once no more sites will be looked for. */
void trace_forget_identities(struct trace *trace);

static inline const struct site *span_site(const struct trace *trace, const struct span *span) {
    return &trace->sites.at[span->site];
}

#define NO_TRACK UINT32_MAX
/* The index of a track, or NO_TRACK. */
uint32_t trace_find_track(const struct trace *trace, uint32_t thread, enum scope scope, bool flat);
/* The index of the track, which is made if need be. `thread` is a string of the trace, or 0. */
uint32_t trace_track(struct trace *trace, uint32_t thread, enum scope scope, bool flat);
/* The same for the spans of a site that has been labelled. */
uint32_t trace_track_of(struct trace *trace, const struct site *site, bool flat);
/* Moves each span to the track of its site's thread and scope, once sites have been relabelled. */
void trace_regroup(struct trace *trace, bool flat);

void span_set_number(struct trace *trace, struct span *span, enum number which, int64_t value);

/* NO_NUMBER if the span lacks it. */
static inline int64_t span_number(const struct trace *trace, const struct span *span,
                                  enum number which) {
    return span->numbers < trace->numbers[which].len ? trace->numbers[which].at[span->numbers]
                                                     : NO_NUMBER;
}

/* By a copy, a memset or a collective. NO_NUMBER if that is not known. */
int64_t span_bytes_moved(const struct trace *trace, const struct span *span);

/* Whether any span is in it. */
bool trace_has_scope(const struct trace *trace, enum scope scope);

static inline bool trace_has_number(const struct trace *trace, enum number which) {
    return trace->numbers[which].len > 0;
}

/* Self time is the total unless `measures` states one. */
void trace_add_summary(struct trace *trace, const struct site *site, struct measures measures);
/* The same for a site that the trace has already. The result is valid until the next is added. */
struct summary *trace_add_summary_at(struct trace *trace, uint32_t site, struct measures measures);
struct measures summary_measures(const struct trace *trace, const struct summary *summary);
/* Of a measure that it has, as every summary has its self time. */
int64_t *summary_value(struct trace *trace, const struct summary *summary, enum measure which);

/* Names the file and the place. trace_warn() adds to the trace's own warnings. */
PRINTF_LIKE(6)
void warn_at(struct warnings *warnings, const char *path, enum place_unit unit,
             enum warning_kind kind, uint64_t place, const char *format, ...);
#define trace_warn(trace, ...) \
    warn_at(&(trace)->warnings, (trace)->path, (trace)->place_unit, __VA_ARGS__)
