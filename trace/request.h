/* What a query asks of the readers, which skip whatever it does not need. */
#pragma once

#include "trace/site.h"

/* What single spans have besides their times. As keys, these would make a site for each value. */
enum number {
    NUMBER_CORRELATION, /* ties a device span to the call that launched it */
    NUMBER_ASYNC_ID,    /* a hash of the id within which an async marker matches */
    NUMBER_MEMORY,      /* growth, in bytes */
    NUMBER_BYTES,       /* that a copy or memset moves */
    NUMBER_ELEMENTS_IN, /* of a collective's message */
    NUMBER_ELEMENTS_OUT,
    NUMBER_SEQUENCE,       /* ties a backward op to its forward op */
    NUMBER_FORWARD_THREAD, /* absent or 0 on a forward op */
    NUMBER_EXTERNAL_ID,    /* ties a runtime call to the op that made it */
    NUMBER_FLOPS,          /* as the producer counts them */
    NUMBER_COLLECTIVE,     /* which it is, within its process group */
    NUMBER_GROUP_SIZE,
    NUMBER_COUNT,
};

FITS_A_SET(NUMBER_COUNT);

/* Those that span_bytes_moved() looks at. */
#define NUMBERS_OF_BYTES (BIT(NUMBER_BYTES) | BIT(NUMBER_ELEMENTS_IN) | BIT(NUMBER_ELEMENTS_OUT))

/* A zeroed request asks for the least. */
struct request {
    bit_set keys, numbers;
    char *arg_keys[MAX_ARG_KEYS]; /* "arg.NAME" for each KEY_FIRST_ARG + i in use; owned */
    bool arguments;               /* state KEY_ARGUMENT_DIMS and KEY_ARGUMENT_VALUES */
    bool allocations;
    bool compiled;  /* note the source file in a compiler's origin */
    bool arg_names; /* list the args that spans have */
};

static inline void request_free(struct request *request) {
    for (size_t i = 0; i < MAX_ARG_KEYS; i++)
        free(request->arg_keys[i]);
    *request = (struct request){0};
}
