/* Finds JSON's punctuation 64 bytes at a time. All vector code is behind this interface. */
#pragma once

#include <stdint.h>

/* A bit for each byte, the first byte lowest. */
struct json_block {
    uint64_t quotes, backslashes, colons;
    uint64_t opens, closes; /* { [ and } ] */
    uint64_t curly;         /* tells those apart; means nothing at other bytes */
    uint64_t enders;        /* what may follow a string: , : } ] a blank or a control */
    uint64_t odd_quotes;    /* where the count of quotes so far, this byte included, is odd */
};

typedef void json_classifier(const char bytes[static 64], struct json_block *out);

void json_classify_portable(const char bytes[static 64], struct json_block *out);
/* The fastest that this processor can run. */
json_classifier *json_best_classifier(void);
