/* Neither the size of a chunk, nor threads, nor vector code ever changes a result. */
#include <glob.h>

#include "tests/fuzz/targets.h"
#include "tests/unit.h"

static const char *const samples[] = {
    "pytorch/odd_names.json.gz",
    "pytorch/ranks/rank-0.json",
    "onnxruntime/odd_names.json",
    "jax/mlp_train.trace.json.gz",
    "clang/sieve.json.gz",
    "mxnet/profile-unclosed.json",
    "paddle/conv.paddle_trace.json",
    "chrome/push_pop.json",
    "onnx-mlir/nnpa.log.gz",
    "onnx-mlir/resnet.log",
    "onnx-mlir/loop.log",
    "onnx-mlir/ties.log",
    "paddle/report.log",
    "atrace/infer.txt",
    "stan/chain-1.csv",
};

static void expect_one_result(struct str input, uint64_t *seed) {
    const char *const *options =
        WORDS("--format=json", "--scope=all", "--by=op,signature,run,thread,launcher");
    char *expected = run_on(input, options, (struct read_tuning){0});
    for (unsigned threads = 1; threads <= 4; threads++) {
        struct read_tuning tuning = {threads, 1 + random_below(seed, UINT64_C(1) << 3 * threads),
                                     .portable = threads % 2};
        char *found = run_on(input, options, tuning);
        ck_assert_msg(strcmp(found, expected) == 0, "%u threads, chunks of %zu", threads,
                      tuning.chunk_size);
        free(found);
    }
    free(expected);
}

START_TEST(how_a_file_is_read_changes_nothing) {
    uint64_t seed = (uint64_t)_i;
    struct buf stored = read_stored_sample(samples[_i]), bytes = read_sample(samples[_i]);
    expect_one_result(buf_str(&stored), &seed);
    for (int round = 0; round < 3; round++) { /* with more damage each time */
        for (int i = 0; i < 4; i++)
            bytes.at[random_below(&seed, bytes.len)] = "\"{}[],\\\n\r="[random_below(&seed, 10)];
        expect_one_result(buf_str(&bytes), &seed);
    }
    vec_free(&stored);
    vec_free(&bytes);
}
END_TEST

/* The targets abort on a broken promise. */
START_TEST(what_the_fuzzers_found_stays_mended) {
    static const struct {
        const char *prefix;
        void (*run)(struct str input);
    } targets[] = {{"fuzz/json-", fuzz_json},     {"fuzz/text-", fuzz_text},
                   {"fuzz/table-", fuzz_table},   {"fuzz/yaml-", fuzz_yaml},
                   {"fuzz/xplane-", fuzz_xplane}, {"fuzz/perfetto-", fuzz_perfetto},
                   {"fuzz/nsys-", fuzz_nsys},     {"fuzz/rocpd-", fuzz_rocpd},
                   {"fuzz/rpd-", fuzz_rpd},       {"fuzz/ninja-", fuzz_ninja},
                   {"fuzz/folded-", fuzz_folded}, {"fuzz/trtexec-", fuzz_trtexec},
                   {"fuzz/paddle-", fuzz_paddle}};
    glob_t found;
    ck_assert_int_eq(glob("fuzz/*-*", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct str name = str_of(found.gl_pathv[i]);
        struct buf input = read_stored_sample(name.at);
        for (size_t kind = 0; kind < ARRAY_LEN(targets); kind++)
            if (str_starts(name, targets[kind].prefix))
                targets[kind].run(buf_str(&input));
        vec_free(&input);
    }
    globfree(&found);
}
END_TEST

void add_reading_tests(TCase *tests) {
    tcase_add_loop_test(tests, how_a_file_is_read_changes_nothing, 0, ARRAY_LEN(samples));
    tcase_add_test(tests, what_the_fuzzers_found_stays_mended);
}
