/* The unit tests. They run in testdata/. */
#include <stdio.h>

#include "tests/unit.h"

struct buf read_sample(const char *name) {
    struct buf bytes = {0};
    struct error err = {0};
    struct source src;
    ck_assert_msg(source_open(&src, name, (struct read_tuning){0}, &err), "%s: %s", name, err.text);
    ck_assert(source_read_all(&src, &bytes, &err));
    source_close(&src);
    return bytes;
}

struct buf read_stored_sample(const char *name) {
    struct buf bytes = {0};
    FILE *file = fopen(name, "rb");
    ck_assert_msg(file != NULL, "cannot open %s", name);
    for (int c; (c = getc(file)) != EOF;)
        buf_putc(&bytes, (char)c);
    fclose(file);
    return bytes;
}

int main(void) {
    static const struct {
        const char *name;
        void (*add)(TCase *tests);
        const char *tags; /* for CK_INCLUDE_TAGS */
    } files[] = {
        {"decimal", add_decimal_tests},
        {"text", add_text_tests},
        {"pipeline", add_pipeline_tests, "threads"},
        {"scan", add_scan_tests, "threads"},
        {"stencil", add_stencil_tests},
        {"pairing", add_pairing_tests},
        {"span", add_span_tests},
        {"signature", add_signature_tests},
        {"clock", add_clock_tests},
        {"reading", add_reading_tests, "threads"},
        {"damage", add_damage_tests},
        {"nesting", add_nesting_tests},
        {"fold", add_fold_tests},
        {"statistics", add_statistics_tests},
        {"allocation", add_allocation_tests, "dynamic"},
        {"threads", add_threads_tests},
        {"sums", add_sums_tests},
    };
    Suite *suite = suite_create("opstat");
    for (size_t i = 0; i < ARRAY_LEN(files); i++) {
        TCase *tests = tcase_create(files[i].name);
        tcase_set_timeout(tests, 900); /* only to end a hang */
        tcase_set_tags(tests, files[i].tags);
        files[i].add(tests);
        suite_add_tcase(suite, tests);
    }
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed > 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
