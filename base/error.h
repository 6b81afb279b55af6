/* Why something could not be done, in words for the user. A zeroed error means "none".
 * The first one set stays, so code may run on after a failure and look once at the end. */
#pragma once

#include "base/buf.h"

struct error {
    bool failed;
    char text[1024];
};

/* Both return false, so that a caller can fail in one statement. */
PRINTF_LIKE(2) bool error_set(struct error *err, const char *format, ...);
/* Puts the place and ": " in front of the text. */
PRINTF_LIKE(2) bool error_locate(struct error *err, const char *format, ...);
