#include "tests/fuzz/targets.h"

#include <stdio.h>

#include "base/utf8.h"
#include "cli/commands/registry.h"
#include "cli/make_report/text.h"
#include "parser/registry.h"
#include "parser/tables/registry.h"
#include "tests/support.h"

static void require(bool promise, const char *what) {
    if (promise)
        return;
    fprintf(stderr, "broken promise: %s\n", what);
    abort();
}

static void try_analysis(struct str input, const char *input_option) {
    static const char *const analyses[] = {"why", "memory", "ranks"};
    static const char *const formats[] = {"--format=text", "--format=html"};
    char *text = run_command_on(command_named(str_of(analyses[input.len % ARRAY_LEN(analyses)])),
                                input, WORDS(input_option, formats[input.len % ARRAY_LEN(formats)]),
                                (struct read_tuning){0});
    require(str_starts(str_of(text), "error: ") || utf8_is_valid(str_of(text)),
            "the output is UTF-8");
    free(text);
}

/* `input_option` says how to read it. The input's length picks the query, so that all are tried. */
static void try_reader(struct str input, const char *input_option) {
    static const char *const queries[][4] = {
        {"--format=json", "--by=op,signature,dtype,thread,run,arg.k", "-c+p50,stddev,outer,bytes"},
        {"--format=json", "--by=path,launcher,base,kind,node,simd", "--under=."},
        {"--format=json", "--by=op,shape,device,parent", "--per-run=median"},
        {"--format=html", "--by=op,category,rank", "--reverse"},
        {"--format=text", "--by=name,process,file", "--top=2"},
        {"--format=csv", "--by=op,run", "--unit=ms"},
        {"--format=markdown", "--by=op", "--exclude=^a"},
        {"--format=folded", "--by=op", "--focus=."},
    };
    const char *const *query = queries[input.len % ARRAY_LEN(queries)];
    const char *const *options = WORDS(input_option, "--scope=all", query[0], query[1], query[2]);
    char *whole = run_on(input, options, (struct read_tuning){.chunk_size = input.len + 1});
    char *pieces = run_on(
        input, options, (struct read_tuning){.chunk_size = 37 + input.len % 300, .portable = true});
    if (!str_starts(str_of(whole), "error: ")) {
        require(strcmp(whole, pieces) == 0, "the result does not depend on how it is read");
        require(utf8_is_valid(str_of(whole)), "the output is UTF-8");
    }
    json_t *parsed = whole[0] == '{' && str_is(str_of(query[0]), "--format=json")
                         ? tree_parse(str_of(whole), NULL)
                         : json_null();
    require(parsed != NULL, "a JSON report is valid");
    json_decref(parsed);
    free(whole);
    free(pieces);
    try_analysis(input, input_option);
}

void fuzz_json(struct str input) {
    try_reader(input, "--jobs=1");
}

static void try_make_report(struct str input) {
    struct mr_settings settings = {.runtime_path = scratch_file(0, input),
                                   .kind = input.len % 2 ? ONNX_SIG : ONNX_SIMD,
                                   .level = 3,
                                   .verbose = true,
                                   .sort = MR_BY_TIME,
                                   .unit = SCALE_US};
    struct mr_report report = {0};
    struct buf out = {0};
    if (mr_build(&report, &settings, &(struct error){0}))
        mr_write(&out, &report, &settings);
    mr_free(&report);
    vec_free(&out);
}

void fuzz_text(struct str input) {
    static const char patterns[] =
        "log: {unit: us, run: 'step', time-is: end,\n"
        "  row: '% +(?<total>\\S+) +(?<count>\\S+) +(?<self>\\S+) +(?<op>.*)',\n"
        "  push: '(?<time>\\S+) +(?<thread>\\d+) \\S+ enter (?<op>\\S*)(?: (?<k>.*))?',\n"
        "  pop: '(?<time>\\S+) +(?<thread>\\d+) \\S+ leave(?: (?<op>\\S+))?(?: (?<k>.*))?',\n"
        "  span: '(?:^(?<time>\\S+) .* )?(?<op>\\S+) took (?<duration>\\S+)(?: (?<unit>\\S+))?'}";
    try_reader(input, "--input-format=onnx-mlir");
    try_reader(input, "--input-format=atrace");
    char option[64];
    snprintf(option, sizeof option, "--config=%s", scratch_file(1, str_of(patterns)));
    try_reader(input, option);
    try_make_report(input);
}

void fuzz_table(struct str input) {
    for (const struct reader *const *reader = table_readers; *reader; reader++) {
        char option[64];
        snprintf(option, sizeof option, "--input-format=%s", (*reader)->name);
        try_reader(input, option);
    }
    try_reader(input, "--input-format=opstat");
}

void fuzz_yaml(struct str input) {
    static const char log[] = "==SIMD-REPORT==, onnx.Add, a, none, 0, 0\n"
                              "I0312 09:00:00.1 7 t.cc:1] enter conv\nconv took 3 ms\n"
                              "I0312 09:00:00.2 7 t.cc:1] leave conv\n";
    /* Naming the compile log keeps a generated configuration from naming any other file. */
    const char *path = scratch_file(0, str_of(log));
    free(run_on(str_of(log), WORDS("--config", scratch_file(1, input), "--compile-log", path),
                (struct read_tuning){0}));
}

void fuzz_xplane(struct str input) {
    try_reader(input, "--input-format=xplane");
}

/* Its probe is the one that looks far into a file, so that is tried too. */
void fuzz_perfetto(struct str input) {
    try_reader(input, "--input-format=perfetto");
    reader_named("perfetto", NULL)->probe(input);
}

void fuzz_nsys(struct str input) {
    try_reader(input, "--input-format=nsys");
}

void fuzz_rocpd(struct str input) {
    try_reader(input, "--input-format=rocpd");
}

void fuzz_rpd(struct str input) {
    try_reader(input, "--input-format=rpd");
}

void fuzz_ninja(struct str input) {
    try_reader(input, "--input-format=ninja");
}

/* It is the last to be asked, so its input passes every other probe and refusal too. */
void fuzz_folded(struct str input) {
    try_reader(input, "--input-format=folded");
    try_reader(input, "--sample-time=10ms");
}

void fuzz_trtexec(struct str input) {
    try_reader(input, "--input-format=trtexec-log");
}

void fuzz_paddle(struct str input) {
    try_reader(input, "--input-format=paddle-summary");
}
