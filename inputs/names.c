#include "inputs/names.h"

#include "base/compression.h"
#include "base/intern.h"

#define XPLANE ".xplane.pb"
#define XLA_JSON ".trace.json"
#define XLA_PERFETTO "/perfetto_trace.json"

#define ENDINGS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* A file with any of the first endings repeats those with all of the second, and the same stem. */
static const struct {
    const char *const *repeats, *const *originals;
} rules[] = {
    /* XLA, whose .pb is the only form without a cap on its events */
    {ENDINGS(XLA_JSON), ENDINGS(XPLANE)},
    /* clang */
    {ENDINGS(".o", ".obj"), ENDINGS(".json")},
    /* rocprofv3 */
    {ENDINGS("kernel_stats.csv"), ENDINGS("kernel_trace.csv")},
    {ENDINGS("memory_copy_stats.csv"), ENDINGS("memory_copy_trace.csv")},
    {ENDINGS("_api_stats.csv"), ENDINGS("_api_trace.csv")},
    {ENDINGS("hip_stats.csv"), ENDINGS("hip_api_trace.csv")},
    {ENDINGS("hsa_stats.csv"), ENDINGS("hsa_api_trace.csv")},
    {ENDINGS("kernel_stats.csv", "kernel_trace.csv", "memory_copy_stats.csv",
             "memory_copy_trace.csv", "hip_api_stats.csv", "hip_api_trace.csv", "hsa_api_stats.csv",
             "hsa_api_trace.csv"),
     ENDINGS("results.pftrace")},
    /* The first rocprof */
    {ENDINGS(".stats.csv", ".hip_stats.csv", ".hsa_stats.csv", ".copy_stats.csv"),
     ENDINGS(".json")},
    {ENDINGS(".stats.csv"), ENDINGS(".csv")},
    {ENDINGS("results.csv"), ENDINGS("results.json", "results.stats.csv")},
    /* nsys stats */
    {ENDINGS("_cuda_api_sum.csv", "_cuda_api_gpu_sum.csv", "_cuda_gpu_sum.csv",
             "_cuda_gpu_kern_sum.csv", "_cuda_gpu_kern_gb_sum.csv", "_cuda_gpu_mem_time_sum.csv",
             "_nvtx_sum.csv", "_osrt_sum.csv", "_cudaapisum.csv", "_gpukernsum.csv",
             "_gpumemtimesum.csv", "_nvtxsum.csv", "_osrtsum.csv"),
     ENDINGS(".sqlite")},
    {ENDINGS("_cuda_gpu_kern_gb_sum.csv"), ENDINGS("_cuda_gpu_kern_sum.csv")},
    {ENDINGS("_cuda_gpu_sum.csv"), ENDINGS("_cuda_gpu_kern_sum.csv", "_cuda_gpu_mem_time_sum.csv")},
    {ENDINGS("_cuda_api_gpu_sum.csv"),
     ENDINGS("_cuda_api_sum.csv", "_cuda_gpu_kern_sum.csv", "_cuda_gpu_mem_time_sum.csv")},
};

/* People pack or unpack some of the files, so all go by their unpacked paths. */
struct directory {
    struct interner paths;
    VEC(struct input_file *) files; /* by path: the first that has it */
    struct buf scratch;
};

static struct str unpacked_path(const struct input_file *file) {
    struct str path = str_of(file->path);
    compression_take_extension(&path);
    return path;
}

/* NULL if there is none. */
static struct input_file *find(struct directory *d, struct str stem, const char *ending) {
    d->scratch.len = 0;
    buf_add(&d->scratch, stem);
    buf_puts(&d->scratch, ending);
    return *vec_slot(&d->files, intern_find(&d->paths, buf_str(&d->scratch)));
}

static void add_if_all_there(struct directory *d, struct input_file *file, struct str stem,
                             const char *const *endings) {
    struct originals originals = {0};
    for (size_t i = 0; endings[i]; i++)
        if (!(originals.of[i] = find(d, stem, endings[i])))
            return;
    vec_push(&file->repeats, originals);
}

static void apply_rules(struct directory *d, struct input_file *file) {
    for (size_t i = 0; i < ARRAY_LEN(rules); i++)
        for (const char *const *ending = rules[i].repeats; *ending; ending++) {
            struct str stem = unpacked_path(file);
            if (str_strip_suffix(&stem, *ending))
                add_if_all_there(d, file, stem, rules[i].originals);
        }
}

/* XLA's third form is named after no host, and so repeats any other in its folder. */
static void find_xla_copies(struct directory *d, struct input_file *file) {
    struct str path = unpacked_path(file), folder = path;
    bool is_from_xla = str_ends(path, XPLANE) || str_ends(path, XLA_JSON);
    if (!is_from_xla || str_ends(path, ".pt" XLA_JSON))
        return;
    str_split_last(&folder, '/');
    struct input_file *copy = find(d, folder, XLA_PERFETTO);
    if (copy)
        vec_push(&copy->repeats, (struct originals){{file}});
}

static void find_unpacked(struct directory *d, struct input_file *file) {
    struct input_file *first = find(d, unpacked_path(file), "");
    if (first == file)
        return;
    file->unpacked = first;
    vec_push(&file->repeats, (struct originals){{first}});
}

void names_find_originals(file_list *files) {
    struct directory d = {0};
    vec_each (file, files) {
        if (!file->found)
            continue;
        uint32_t number = intern(&d.paths, unpacked_path(file));
        struct input_file **first = vec_slot(&d.files, number);
        if (!*first)
            *first = file;
    }
    vec_each (file, files)
        if (file->found) {
            find_unpacked(&d, file);
            apply_rules(&d, file);
            find_xla_copies(&d, file);
        }
    intern_free(&d.paths);
    vec_free(&d.files);
    vec_free(&d.scratch);
}
