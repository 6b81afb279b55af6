/* Why something could not be done, in words for the user. A zeroed error means "none".
 *
 * A function that can fail takes one of these and returns false. The first error set stays, so work
 * that is done for each of many items may go on, as long as its caller looks once at the end. */
#pragma once

#include "base/buf.h"

/* What a caller needs to know in order to go on without the thing that failed. */
enum error_kind {
    ERROR_NONE,
    ERROR_INVALID,      /* bad usage, or content that is wrong or past a limit */
    ERROR_UNREADABLE,   /* the system does not give the bytes */
    ERROR_INCOMPLETE,   /* they are known to hold only a part of what they stand for */
    ERROR_UNRECOGNISED, /* they are of no known format */
    ERROR_NO_DATA,      /* the format is known, but what was looked for is not in it */
};

struct error {
    enum error_kind kind;
    char text[1024];
};

static inline bool failed(const struct error *err) {
    return err->kind != ERROR_NONE;
}

/* All of these return false, so that a caller can fail in one statement. */

/* Of the kind ERROR_INVALID. */
PRINTF_LIKE(2) bool error_set(struct error *err, const char *format, ...);
PRINTF_LIKE(3)
bool error_set_kind(struct error *err, enum error_kind kind, const char *format, ...);
bool error_pass_on(struct error *err, const struct error *cause);
/* Puts the place and ": " in front of the text. */
PRINTF_LIKE(2) bool error_locate(struct error *err, const char *format, ...);
