/* The inputs that a saved report names, and the runs that it keeps of them. A report that is
 * grouped by file and run stands for its inputs. Any other is one run of its own. */
#pragma once

#include "base/json.h"
#include "parser/reader.h"

/* Zero it and set the first three fields. */
struct saved_inputs {
    struct trace *trace;
    const struct read_options *now;
    bit_set keys; /* that the report is grouped by */
    bool is_from_1_0, is_before_1_2;
    struct interner paths; /* numbers the origins from 1, if it keeps runs */
};

/* Sets the trace's origins and sources. `head` has the report's fields, but need not have rows. */
bool saved_inputs_read(struct saved_inputs *inputs, const json_t *head);
/* Gives a row's summary its origin and its run, by those keys as they were saved. */
bool saved_inputs_place(struct saved_inputs *inputs, struct str file, struct str run,
                        struct summary *summary);
/* Once all rows have their runs: leaves out those that would be no sample in a trace today. */
void saved_inputs_mend_runs(const struct saved_inputs *inputs, const json_t *options);
void saved_inputs_free(struct saved_inputs *inputs);

/* For a report that has been read: calls each of its files REPORT:PATH if `shared` has its path. */
void saved_qualify_paths(struct trace *trace, const struct interner *shared);

/* Whether a report was saved under an option that is now given just so. */
bool saved_option_is_in_force(const json_t *options, const struct read_options *now,
                              const char *option);
/* Sets the trace's error, and returns false. */
bool saved_malformed(struct trace *trace, const char *field);
