/* Runs `opstat report` in this process, on bytes in memory. For unit tests and fuzzers. */
#pragma once

#include "base/json.h"
#include "parser/io/source.h"

/* A list of words that ends in NULL. */
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Fills this process's scratch file number `slot`, 0 or 1, and returns its path. */
const char *scratch_file(size_t slot, struct str bytes);

/* What the command prints, or "error: " and the message. The caller frees it. */
struct command;
char *run_command_on(const struct command *command, struct str input, const char *const *options,
                     struct read_tuning tuning);
/* The same for a report. */
char *run_on(struct str input, const char *const *options, struct read_tuning tuning);

/* The same as parsed JSON; NULL after an error. */
json_t *report_on(struct str input, const char *const *options);
/* Of a report's warnings; 0 if it has none of that kind. */
json_int_t warning_count_of(const json_t *report, const char *kind);
/* The rows of the first table. */
json_t *first_rows(const json_t *report);
/* The field of the row of that op in the first table; NULL if there is none. */
json_t *field_of_op(const json_t *report, const char *op, const char *field);

/* A seeded generator, the same on every machine. */
uint64_t random_below(uint64_t *state, uint64_t limit);
