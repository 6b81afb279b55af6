/* One record of an onnx-mlir log, in any of the layouts that it has had. */
#pragma once

#include "base/arena.h"
#include "base/set.h"
#include "parser/io/lines.h"

enum onnx_kind {
    ONNX_START,
    ONNX_INFO,
    ONNX_PERF,
    ONNX_SIG,
    ONNX_MEM,
    ONNX_SIMD,
    ONNX_PAR,
    ONNX_NNPA,
    ONNX_UNWANTED,
    ONNX_CUT,   /* starts as a record, but is not whole */
    ONNX_LOST,  /* a line with a block of zeros */
    ONNX_OTHER, /* the program's own output, or the rest of an INFO */
};

struct onnx_record {
    enum onnx_kind kind;
    bool after;      /* PERF, MEM: else `before` */
    bool applied;    /* SIMD, PAR: the op had the suffix -simd or -par */
    bool has_memory; /* MEM, and PERF in the old layout */
    uint32_t node;   /* left to the caller */
    uint64_t line;
    int64_t delta, elapsed; /* nanoseconds */
    int64_t kilobytes;
    struct str details; /* all that follows the node; for INFO and OTHER, the whole line */
};

/* Takes the first record off `line->text`, which is not empty; a torn one may have another after
 * it. Records of a kind that is not among the `wanted` bits come back as ONNX_UNWANTED.
 * `*node` becomes "OP, NODE", or STR_NULL. Text that has to be rearranged goes in `arena`. */
void onnx_take_record(struct line *line, bit_set wanted, struct onnx_record *record,
                      struct str *node, struct arena *arena);

/* A quicker way for the usual PERF line, which does not look into `*node`. It gives the same record
 * if that text is a node with a name that onnx_take_record() has given before. Without it, a log
 * takes 31% longer. */
bool onnx_glance_at_perf(const struct line *line, struct onnx_record *record, struct str *node);

/* Splits "OP, NODE". The node is STR_NULL in an old log that has none. */
struct str onnx_op_of(struct str node);
struct str onnx_name_of(struct str node);

/* Where the first record in `text` starts, or NULL. */
const char *onnx_find_record(struct str text);
