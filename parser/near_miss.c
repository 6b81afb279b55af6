#include "parser/near_miss.h"

#include "base/memory.h"
#include "base/regex.h"
#include "parser/tables/titles.h"

#define FOLD_PERF "perf script report stackcollapse | opstat -"
#define RECORD_FOLDED "record with `py-spy record -f raw`, which writes folded stacks"

static const struct {
    size_t offset;
    const char *magic, *advice;
} containers[] = {
    {0, "PK\x03\x04",
     "this is a zip archive; unzip it, and give opstat the files or the directory"},
    {257, "ustar", "this is a tar archive; unpack it, and give opstat the files or the directory"},
    {0,
     "\xfd"
     "7zXZ",
     "this is xz data; pipe it in: xz -dc FILE | opstat -"},
    {4, "1AY&SY", "this is bzip2 data; pipe it in: bzip2 -dc FILE | opstat -"},
    {0, "\x04\x22\x4d\x18", "this is lz4 data; pipe it in: lz4 -dc FILE | opstat -"},
    {0, "NVIDIA Tegra Profiler Report",
     "this is an Nsight Systems report (.nsys-rep or .qdrep); run `nsys export --type sqlite "
     "FILE`, and give opstat the .sqlite file"},
    {0, "PERFILE2", "this is perf.data, which holds samples; fold them first: " FOLD_PERF},
};

#define OWN_PATTERN "give --config with a `row` pattern for it (docs/logs.md)"
#define TIME_SYSCALLS \
    "record with `strace -f -T`, and give --config with opstat's examples/strace.yaml"
#define NO_SELF_CPU "this table of PyTorch's has no column 'Self CPU'; give it whole, or the trace"

/* Text is searched in this order. */
static const struct {
    const char *phrases[4], *advice;
} unread_tables[] = {
    {{"Duration", "CorrId", "Start"},
     "this is a trace report of `nsys stats`; give its summaries, or the file that `nsys export "
     "--type sqlite` writes"},
    {{"Total (MB)", "Count", "Operation"},
     "this report of `nsys stats` has sizes and no times; give cuda_gpu_mem_time_sum"},
    {{"Counter_Name", "Kernel_Name"},
     "these are rocprof's counters; record with --kernel-trace, and give the kernel_trace.csv"},
    {{"Profiling result:"}, "this is nvprof's table; " OWN_PATTERN},
    {{"node type", "avg ms"}, "this is TensorFlow Lite's table; " OWN_PATTERN},
    {{"ncalls", "tottime"}, "this is cProfile's table; " OWN_PATTERN},
    {{"CPU Total / Avg / Max"},
     "of Paddle's Profiler.summary(), give the Operator Summary or the Kernel Summary with its "
     "title"},
    {{"usecs/call", "syscall"}, "this is the summary of `strace -c`; " TIME_SYSCALLS},
    {{"CPU total", "Name", "Calls"}, NO_SELF_CPU},
    {{"Self CUDA", "Name"}, NO_SELF_CPU},
    {{"_verbose,", "dnn"}, "it holds no `exec` line of oneDNN; run with ONEDNN_VERBOSE=1"},
};

const char *near_miss_archive(struct str head) {
    for (size_t i = 0; i < ARRAY_LEN(containers); i++)
        if (head.len > containers[i].offset &&
            str_starts(str_drop(head, containers[i].offset), containers[i].magic))
            return containers[i].advice;
    return NULL;
}

/* Text has a stray control byte now and then; binary data has them throughout. */
static bool is_binary(struct str head) {
    size_t len = MIN(head.len, 4096), controls = 0;
    for (size_t i = 0; i < len; i++)
        controls += (unsigned char)head.at[i] < ' ' && !is_blank(head.at[i]) &&
                    head.at[i] != '\x1b' && head.at[i] != '\b';
    return controls * 50 > len;
}

/* Its string table may lie far in, but it opens with a type and a unit that are strings 1 and 2. */
static bool is_pprof(struct str head) {
    struct str start = {head.at, MIN(head.len, 32)};
    bool has_names = str_find(head, "\x07samples") && str_find(head, "\x0bnanoseconds");
    return has_names || str_find(start, "\x04\x08\x01\x10\x02");
}

/* A marshalled dictionary, whose first key is a tuple of three. */
static bool is_pstats(struct str head) {
    bool is_dictionary = str_strip_prefix(&head, "\xfb") || str_strip_prefix(&head, "{");
    return is_dictionary && (str_starts(head, ")\x03") || str_starts(head, "\xa9\x03"));
}

static const char *other_json(struct str head) {
    static const struct {
        const char *signs[2], *advice;
    } kinds[] = {
        {{"speedscope.app/file-format-schema", ""}, "this is a speedscope profile; " RECORD_FOLDED},
        {{"\"nodes\"", "\"callFrame\""},
         "this is a .cpuprofile of V8; record with `perf record -g node --perf-basic-prof` "
         "instead, and run: " FOLD_PERF},
        {{"\"resourceSpans\"", ""},
         "these are OTLP spans; make a Chrome trace of them: jq '[.. | select(.spanId? and .name) "
         "| {name, ph: \"X\", "
         "tid: .traceId, ts: (.startTimeUnixNano | tonumber / 1e3), dur: (((.endTimeUnixNano | "
         "tonumber) - "
         "(.startTimeUnixNano | tonumber)) / 1e3)}]' FILE | opstat -"},
        {{"\"traceId\"", "\"localEndpoint\""},
         "these are Zipkin spans; make a Chrome trace of them: jq '[flatten[] | {name, ph: \"X\", "
         "tid: .traceId, "
         "ts: .timestamp, dur: .duration}]' FILE | opstat -"},
    };
    for (size_t i = 0; i < ARRAY_LEN(kinds); i++)
        if (str_find(head, kinds[i].signs[0]) && str_find(head, kinds[i].signs[1]))
            return kinds[i].advice;
    return NULL;
}

const char *near_miss_profile(struct str head) {
    if (is_pstats(head))
        return "this is the pstats file of Python's cProfile, which has no stacks; " RECORD_FOLDED;
    if (is_pprof(head))
        return "this is a pprof profile; fold it with FlameGraph's script: go tool pprof -raw FILE "
               "| "
               "stackcollapse-go.pl --sample_index=1 | opstat -";
    head = str_trim_start(head);
    bool is_json = str_starts(head, "{") || str_starts(head, "[");
    return is_json && !str_find(head, "\"ph\"") ? other_json(head) : NULL;
}

const char *near_miss(struct str head) {
    if (str_trim(head).len == 0)
        return "the file is empty; most profilers write only when they are stopped, so a job that "
               "is killed may leave nothing";
    if (!is_binary(head))
        return NULL;
    if (head.at[0] != '\n') /* both protobufs are a list in field 1, whose tag is this byte */
        return "this is binary data, not a trace, log or table that opstat knows";
    return "this is binary data that starts as a Perfetto or XPlane protobuf does, but goes on as "
           "neither; if it is one, copy the original again, as binary";
}

static bool matches(struct str text, const char *pattern) {
    struct error err = {0};
    struct regex *regex = regex_compile(pattern, &err);
    bool is_found = regex_find(regex, text, NULL, &err);
    regex_free(regex);
    return is_found;
}

const char *near_miss_text(struct str head) {
    for (size_t i = 0; i < ARRAY_LEN(unread_tables); i++)
        if (find_line_mentioning(head, unread_tables[i].phrases))
            return unread_tables[i].advice;
    if (matches(head, "\\d\\.\\d+: .*:\\s+\\t *[0-9a-f]+ "))
        return "this is the output of `perf script`; pass it through FlameGraph's "
               "stackcollapse-perf.pl, or beside its perf.data run: " FOLD_PERF;
    if (matches(head, "(?m)(^(\\[pid +\\d+\\])?[ \\d:.]*[a-z_0-9]+\\(.*\\) += -?\\d.*\\R){2}"))
        return "this is the output of strace; " TIME_SYSCALLS;
    return NULL;
}
