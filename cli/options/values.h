/* The kinds of value that options take: how each is checked, and what the shell may suggest. */
#pragma once

#include "cli/command.h"

/* A value whose text is all there is to it leaves this unset. */
union value {
    uint32_t count;
    double real;
    int64_t time;
    enum scale unit;
    size_t index;
    bit_set set;
};

/* Where a value is used. */
struct value_use {
    const struct command *command;
    const char *synopsis; /* as in help; a list of words has bars between them */
};

struct value_type {
    /* NULL takes any text. An error says what would be valid. */
    bool (*parse)(const char *text, const struct value_use *use, union value *out,
                  struct error *err);
    /* Adds each likely value and a blank. May be NULL. */
    void (*suggest)(struct buf *out, const struct value_use *use);
    bool is_number; /* in a JSON report */
};

extern const struct value_type text_value, rate_value, metric_value, file_value, regex_value,
    condition_value, count_value, positive_value, percent_value, amount_value, probability_value,
    time_value, duration_value, unit_value, word_value, keys_value, columns_value, sort_value,
    scopes_value, warnings_value, format_value, input_format_value;

/* Takes the next name off a list of columns, and returns its column, or NULL with an error. */
const struct column *take_column(struct str *list, const struct column_set *set, struct error *err);

/* Also for values that are no option's. */
bool parse_unit(const char *name, enum scale *out, struct error *err);
bool parse_time(const char *text, int64_t *out, struct error *err);
/* A finite number from `least` to `most`. */
bool parse_real(const char *text, double least, double most, double *out, struct error *err);
