/* The layout of a JSON report, which must open in every later release. The writer and the reader
 * both go by this file, and no other spells a field of it. The fields of a row are the names of its
 * keys and, for the columns that can be read back, those in measure.c. */
#pragma once

#include "base/json.h"
#include "trace/origin.h"
#include "trace/warnings.h"

/* Every schema that opstat writes starts like this, but only a report can be an input. */
#define SCHEMA_FAMILY "opstat"
#define REPORT_SCHEMA "opstat/1"

/* Of the document. */
#define SAVED_SCHEMA "schema"
#define SAVED_LABEL "label"
#define SAVED_VERSION "version" /* of the program; 1.0 wrote none */
#define SAVED_BY "by"
#define SAVED_OPTIONS "options"
#define SAVED_INPUTS "inputs"
#define SAVED_TABLES "tables"
#define SAVED_WARNINGS "warnings"

/* Of a table. */
#define SAVED_SCOPE "scope"
#define SAVED_SPANS "spans"
#define SAVED_SELF "self_ns"
#define SAVED_BUSY "busy_ns"
#define SAVED_OUTSIDE_RUNS "outside_runs_ns" /* only where a warm-up leaves out those rows */
#define SAVED_HIDDEN_ROWS "hidden_rows"
#define SAVED_ROWS "rows"

/* Of a row: after the name of a key that is a path, if one of its ops holds the separator. */
#define SAVED_OPS_SUFFIX "_ops"

/* The options that change how a report is read back. */
#define SAVED_PER_RUN "per_run"
#define SAVED_RENAME "rename"
#define SAVED_LABELS "labels"
#define SAVED_WHERE "where"
#define SAVED_RUN_MARKER "run_marker"
#define SAVED_WARMUP "warmup"

/* An item of "inputs". The caller owns the result. */
json_t *origin_to_json(const struct origin *origin, bool with_run_lengths);
/* Fills a zeroed origin with all but the facts. False, leaving it zeroed, if `input` is malformed.
 */
bool origin_from_json(struct origin *origin, const json_t *input, const json_t *options);
void origin_facts_from_json(struct origin *origin, const json_t *input);

/* The list "warnings". The caller owns the result. */
json_t *warnings_to_json(const struct warnings *warnings);
/* Adds those that are about the inputs: they are as true of a report as of its traces. */
void warnings_from_json(struct warnings *warnings, const json_t *list);
