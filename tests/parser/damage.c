/* The promises about damaged files, tried at every byte. */
#include <zstd.h>

#include "tests/unit.h"
#include <unistd.h>

#include "parser/io/source.h"

enum { EVENTS = 7 };

struct document {
    struct buf text;
    size_t starts[EVENTS], ends[EVENTS];
};

static const struct {
    const char *opening, *event, *separator, *closing;
} layouts[] = {
    {"{\"traceEvents\": [\n",
     "  {\n    \"ph\": \"X\", \"cat\": \"cpu_op\", \"name\": \"op@\", \"pid\": 1, \"tid\": 1,\n"
     "    \"ts\": @00.5, \"dur\": 7,\n    \"args\": {\"Input Dims\": [[2, 3], []], \"name\": "
     "\"x\"}\n  }",
     ",\n", "\n],\n\"traceName\": \"t\"}"},
    {"[",
     "{\"args\":{\"a\":{\"b\":[1,{}]},\"c\":\"d\\\"\"},\"dur\":7,\"name\":\"op@\",\"ph\":\"X\","
     "\"ts\":@00}",
     ",", "]"},
    {"", "{\"name\":\"op@\",\"ph\":\"X\",\"ts\":@00,\"dur\":7}", "\n", "\n"},
    {"==START-REPORT==\n", "==PERF-REPORT==, op@, node, after, 0.000007, 0.000@00", "\n", "\n"},
};

enum { JSON_LAYOUTS = 3 };

/* Event i is called "op" and i + 1, and lasts 7 us. */
static struct document make_document(int layout) {
    struct document d = {0};
    buf_puts(&d.text, layouts[layout].opening);
    for (size_t i = 0; i < EVENTS; i++) {
        d.starts[i] = d.text.len + strspn(layouts[layout].event, " ");
        for (const char *c = layouts[layout].event; *c; c++)
            buf_putc(&d.text, *c == '@' ? (char)('1' + i) : *c);
        d.ends[i] = d.text.len;
        buf_puts(&d.text, i + 1 < EVENTS ? layouts[layout].separator : layouts[layout].closing);
    }
    return d;
}

static bool has_event(const json_t *report, size_t i) {
    const char name[] = {'o', 'p', (char)('1' + i), '\0'};
    return json_integer_value(field_of_op(report, name, "total_ns")) == 7000;
}

static size_t count_events(const json_t *report) {
    size_t count = 0;
    for (size_t i = 0; i < EVENTS; i++)
        count += has_event(report, i);
    return count;
}

START_TEST(a_cut_keeps_every_whole_event_and_is_said) {
    struct document d = make_document(_i);
    for (size_t len = d.ends[0]; len <= d.text.len; len++) {
        json_t *report = report_on((struct str){d.text.at, len}, WORDS("--by=op"));
        size_t whole = 0;
        while (whole < EVENTS && d.ends[whole] <= len)
            whole++;
        ck_assert_msg(count_events(report) == whole && json_array_size(first_rows(report)) == whole,
                      "cut at %zu", len);
        bool is_open = layouts[_i].opening[0] == '{' && len < d.text.len;
        ck_assert_msg(warning_count_of(report, "truncated") ==
                          (is_open || (whole < EVENTS && len > d.starts[whole])),
                      "cut at %zu", len);
        json_decref(report);
    }
    vec_free(&d.text);
}
END_TEST

START_TEST(one_bad_byte_costs_two_events_at_most) {
    static const char bad_bytes[] = "\"{}[]:,\\\nx\xff";
    struct document d = make_document(_i);
    for (size_t at = d.starts[1], hit = 1; at < d.ends[EVENTS - 1]; at++) {
        hit += hit + 1 < EVENTS && at == d.starts[hit + 1];
        char good = d.text.at[at];
        for (size_t b = 0; b < sizeof bad_bytes; b++) {
            d.text.at[at] = bad_bytes[b];
            json_t *report = report_on(buf_str(&d.text), WORDS("--by=op"));
            for (size_t i = 0; i < EVENTS; i++)
                ck_assert_msg(i == hit || i == hit + 1 || has_event(report, i),
                              "byte %zu as %d lost event %zu", at, bad_bytes[b], i);
            /* A spoiled phase or marker is just another kind of event or line. */
            bool looks_whole = good == 'X' || _i >= JSON_LAYOUTS;
            ck_assert_msg(json_array_size(first_rows(report)) >= EVENTS || looks_whole ||
                              json_array_size(json_object_get(report, "warnings")) > 0,
                          "byte %zu as %d lost an event silently", at, bad_bytes[b]);
            json_decref(report);
        }
        d.text.at[at] = good;
    }
    vec_free(&d.text);
}
END_TEST

START_TEST(a_torn_write_costs_only_its_event) {
    struct document d = make_document(_i);
    size_t shortest = _i < JSON_LAYOUTS ? 1 : strlen("==PERF-REPORT==");
    for (size_t torn = 2; torn + 1 < EVENTS; torn += 3)
        for (size_t at = d.starts[torn] + shortest; at < d.ends[torn]; at++) {
            struct buf text = {0};
            buf_add(&text, (struct str){d.text.at, at});
            buf_add(&text, str_drop(buf_str(&d.text), d.starts[torn + 1]));
            json_t *report = report_on(buf_str(&text), WORDS("--by=op"));
            ck_assert_msg(count_events(report) == EVENTS - 1 && !has_event(report, torn) &&
                              warning_count_of(report, "bad_event") == 1 &&
                              warning_count_of(report, "truncated") == 0,
                          "torn at %zu", at);
            json_decref(report);
            vec_free(&text);
        }
    vec_free(&d.text);
}
END_TEST

START_TEST(a_block_of_zeros_costs_the_events_that_it_touches) {
    enum { ZEROS = 16 };
    struct document d = make_document(_i);
    for (size_t at = d.ends[0]; at + ZEROS <= d.text.len; at++) {
        struct buf text = {0};
        buf_add(&text, buf_str(&d.text));
        memset(text.at + at, 0, ZEROS);
        json_t *report = report_on(buf_str(&text), WORDS("--by=op"));
        for (size_t i = 0; i < EVENTS; i++)
            ck_assert_msg(has_event(report, i) == (d.ends[i] <= at || d.starts[i] >= at + ZEROS),
                          "zeros at %zu, event %zu", at, i);
        ck_assert_msg(warning_count_of(report, "lost_events") == 1 &&
                          warning_count_of(report, "bad_event") == 0,
                      "zeros at %zu", at);
        json_decref(report);

        char *whole =
            run_on(buf_str(&text), WORDS("--format=json"), (struct read_tuning){.threads = 1});
        char *pieces = run_on(buf_str(&text), WORDS("--format=json"),
                              (struct read_tuning){.threads = 2, .chunk_size = at % 2 ? 7 : 250});
        ck_assert_str_eq(pieces, whole);
        free(whole);
        free(pieces);
        vec_free(&text);
    }
    vec_free(&d.text);
}
END_TEST

START_TEST(a_cut_zstd_stream_gives_its_whole_blocks) {
    struct document d = make_document(1);
    char packed[4096];
    size_t flushed[EVENTS];
    ZSTD_CCtx *context = ZSTD_createCCtx();
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
    ZSTD_outBuffer out = {packed, sizeof packed, 0};
    ZSTD_inBuffer in = {d.text.at, 0, 0};
    for (size_t i = 0; i <= EVENTS; i++) {
        in.size = i < EVENTS ? d.ends[i] : d.text.len;
        ck_assert_uint_eq(
            ZSTD_compressStream2(context, &out, &in, i < EVENTS ? ZSTD_e_flush : ZSTD_e_end), 0);
        flushed[MIN(i, EVENTS - 1)] = i < EVENTS ? out.pos : flushed[EVENTS - 1];
    }
    for (size_t len = flushed[0]; len <= out.pos; len++) {
        packed[out.pos - 1] ^= (char)(len == out.pos); /* the last round spoils the checksum */
        json_t *report = report_on((struct str){packed, len}, WORDS("--by=op"));
        for (size_t i = 0; i < EVENTS; i++)
            ck_assert_msg(len < flushed[i] || has_event(report, i), "cut at %zu", len);
        ck_assert_int_eq(warning_count_of(report, "truncated"), 1);
        json_decref(report);
    }
    ZSTD_freeCCtx(context);
    vec_free(&d.text);
}
END_TEST

static const char *const samples[] = {
    "jax/mlp_train.trace.json.gz",
    "pytorch/ranks/rank-0.json",
    "onnxruntime/odd_names.json",
    "mxnet/profile-unclosed.json",
    "paddle/timeline.json",
    "onnx-mlir/quoted.log",
    "paddle/report-2018.log",
    "mxnet/dumps.txt",
    "cgt/stats.txt",
    "stan/threads.csv",
    "tables/pytorch-cuda.txt",
    "tables/nsys-kernels.csv",
    "tables/trtexec.json",
    "tables/rocprof/7_kernel_trace.csv",
    "atrace/infer.txt",
};

/* -1 after an error. */
static json_int_t count_spans(struct str input) {
    json_t *report = report_on(input, WORDS("--scope=all", "--by=file")), *table;
    json_int_t spans = report ? 0 : -1;
    size_t index;
    json_array_foreach (json_object_get(report, "tables"), index, table)
        spans += json_integer_value(json_object_get(table, "spans"));
    json_decref(report);
    return spans;
}

START_TEST(more_of_a_sample_never_gives_less) {
    struct buf bytes = read_stored_sample(samples[_i]);
    json_int_t before = -1; /* the first bytes may be too few to tell the format */
    for (size_t len = 0; len <= bytes.len; len++) {
        json_int_t spans = count_spans((struct str){bytes.at, len});
        ck_assert_msg(spans >= before, "%s cut at %zu", samples[_i], len);
        before = spans;
    }
    ck_assert_int_gt(before, 0);
    vec_free(&bytes);
}
END_TEST

START_TEST(a_file_that_shrinks_while_it_is_read_is_an_error) {
    enum { SIZE = 1 << 24 };
    char path[] = "/tmp/opstat-shrinks-XXXXXX";
    int fd = mkstemp(path);
    ck_assert_int_eq(ftruncate(fd, SIZE), 0);
    struct source src;
    struct error err = {0};
    ck_assert(source_open(&src, path, (struct read_tuning){0}, &err));
    ck_assert_int_eq(ftruncate(fd, SIZE / 2), 0);
    char piece[4096];
    while (source_read(&src, piece, sizeof piece) > 0)
        continue;
    ck_assert(!source_check(&src, &err));
    ck_assert_ptr_nonnull(strstr(err.text, "shrank"));
    source_close(&src);
    close(fd);
    unlink(path);
}
END_TEST

void add_damage_tests(TCase *tests) {
    tcase_add_test(tests, a_file_that_shrinks_while_it_is_read_is_an_error);
    tcase_add_loop_test(tests, a_cut_keeps_every_whole_event_and_is_said, 0, ARRAY_LEN(layouts));
    tcase_add_loop_test(tests, one_bad_byte_costs_two_events_at_most, 0, ARRAY_LEN(layouts));
    tcase_add_loop_test(tests, a_torn_write_costs_only_its_event, 0, ARRAY_LEN(layouts));
    tcase_add_loop_test(tests, a_block_of_zeros_costs_the_events_that_it_touches, 0, JSON_LAYOUTS);
    tcase_add_test(tests, a_cut_zstd_stream_gives_its_whole_blocks);
    tcase_add_loop_test(tests, more_of_a_sample_never_gives_less, 0, ARRAY_LEN(samples));
}
