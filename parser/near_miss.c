#include "parser/near_miss.h"

#include "base/memory.h"
#include "parser/tables/titles.h"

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
    {0, "PERFILE2",
     "this is perf.data, which holds samples rather than calls; read it with `perf report`"},
};

#define OWN_PATTERN "give --config with a `row` pattern for it (docs/logs.md)"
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
    {{"Layer", "Time (ms)", "Avg"},
     "this is the table of `trtexec --dumpProfile`; give the file of --exportProfile"},
    {{"CPU Total / Avg / Max"},
     "this is the table of Paddle's Profiler.summary(); give the *.paddle_trace.json"},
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

const char *near_miss_text(struct str head) {
    for (size_t i = 0; i < ARRAY_LEN(unread_tables); i++)
        if (find_line_mentioning(head, unread_tables[i].phrases))
            return unread_tables[i].advice;
    return "not a trace, log or table that opstat knows; for a log or table of your own, give "
           "--config with its patterns (docs/logs.md)";
}
