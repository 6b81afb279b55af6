/* Looks a word up among the names of a table's rows, and helps the user if it is not there. */
#pragma once

#include "base/error.h"
#include "base/set.h"

/* A view of names that lie `stride` bytes apart. A NULL name ends them before `count` does. */
struct names {
    const char *const *first;
    size_t stride, count;
    const char *listed_by; /* the command that lists them, if they are too many for a message */
};

/* The field `name` of each row of an array of structs. */
#define NAMES_OF_ROWS(rows, count) ((struct names){&(rows)[0].name, sizeof(rows)[0], count})
#define NAMES_IN_ARRAY(array, count) ((struct names){array, sizeof(const char *), count})
/* The count of a table that ends with a zeroed row. */
#define UP_TO_NULL SIZE_MAX

/* NULL after the last. */
const char *names_at(struct names names, size_t index);
bool names_find(struct names names, struct str word, size_t *index);

/* The name that a wrong word was most likely meant to be, or NULL. */
const char *names_nearest(struct names names, struct str word);

/* The error calls the names by `noun`, such as "column", which may be NULL. */
bool names_choose(struct names names, const char *noun, struct str word, size_t *index,
                  struct error *err);
/* Adds to `chosen` the index of each word in a list with commas. */
bool names_choose_several(struct names names, struct str list, bit_set *chosen, struct error *err);
