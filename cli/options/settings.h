/* All that the command line and the configuration ask for, resolved. */
#pragma once

#include "cli/options/config.h"
#include "formats/format.h"
#include "stats/report/per_run.h"

/* Texts are borrowed from the command line; all else is owned. */
struct settings {
    struct choices choices; /* for the options that concern one command alone */
    struct configuration config;

    struct read_options reading;
    struct query query;
    struct view view;
    const struct column *metric;        /* of a report, for a command that compares */
    const struct run_combiner *per_run; /* NULL to add runs up */

    const char *output; /* NULL for standard output */
    const struct format *format;
    bool is_database; /* rather than in that format */
    struct style style;
    json_t *recorded, *selecting; /* see struct read_options */
    bit_set strict;               /* the kinds of warning that fail */
    bool quiet;
};

/* As many threads as the process has cores. */
struct read_tuning usual_tuning(void);

/* Zero `s` and set the commands of its choices first. argv[0] is passed over. It stops after the
 * command line if that asks for help or the version. Call settings_free() whatever it returns. */
bool settings_parse(struct settings *s, int argc, char **argv, struct error *err);
void settings_free(struct settings *s);
