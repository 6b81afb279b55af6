#include "base/error.h"

#include <stdio.h>

bool error_set(struct error *err, const char *format, ...) {
    if (err->failed)
        return false;
    va_list args;
    va_start(args, format);
    vsnprintf(err->text, sizeof err->text, format, args);
    va_end(args);
    err->failed = true;
    return false;
}

bool error_locate(struct error *err, const char *format, ...) {
    struct buf text = {0};
    va_list args;
    va_start(args, format);
    buf_vprintf(&text, format, args);
    va_end(args);
    buf_printf(&text, ": %s", err->text);
    snprintf(err->text, sizeof err->text, "%s", buf_cstr(&text));
    vec_free(&text);
    return false;
}
