/* Each test file defines one of these functions, and main.c lists them. */
#pragma once

#include <check.h>

#include "tests/support.h"

void add_decimal_tests(TCase *tests);
void add_text_tests(TCase *tests);
void add_pipeline_tests(TCase *tests);
void add_scan_tests(TCase *tests);
void add_stencil_tests(TCase *tests);
void add_pairing_tests(TCase *tests);
void add_span_tests(TCase *tests);
void add_signature_tests(TCase *tests);
void add_clock_tests(TCase *tests);
void add_reading_tests(TCase *tests);
void add_damage_tests(TCase *tests);
void add_nesting_tests(TCase *tests);
void add_fold_tests(TCase *tests);
void add_statistics_tests(TCase *tests);
void add_allocation_tests(TCase *tests);
void add_threads_tests(TCase *tests);
void add_sums_tests(TCase *tests);

/* A file under testdata/, decompressed or as stored. The caller frees it. */
struct buf read_sample(const char *name);
struct buf read_stored_sample(const char *name);

#define ck_assert_text_eq(text, expected) \
    ck_assert_msg(str_is(text, expected), "'%.*s' is not '%s'", STR_BRIEF(text), expected)
