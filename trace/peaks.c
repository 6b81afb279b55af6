#include "trace/peaks.h"

#include "base/memory.h"

enum precision { F32, TF32, F16, BF16, FP8, INT8, PRECISION_COUNT };

/* In TFLOP/s, from the vendors' figures as public projects list them. RTX cards accumulate in f32,
 * and an MI250X is one of its two dies. Names must match whole, since an L4 is no L40S. */
static const struct {
    const char *names[6];
    double peaks[PRECISION_COUNT];
} gpus[] = {
    {{"Tesla V100-SXM2-16GB", "Tesla V100-SXM2-32GB"}, {15.7, 0, 125}},
    {{"Tesla V100-PCIE-32GB"}, {14, 0, 112}},
    {{"Tesla T4"}, {8.1, 0, 65, 0, 0, 130}},
    {{"NVIDIA A10"}, {31.2, 62.5, 125, 125, 0, 250}},
    {{"NVIDIA A100-PCIE-40GB", "NVIDIA A100-SXM4-40GB", "NVIDIA A100-PG509-200",
      "NVIDIA A100 80GB PCIe", "NVIDIA A100-SXM4-80GB"},
     {19.5, 156, 312, 312, 0, 624}},
    {{"NVIDIA L4"}, {30.3, 60, 121, 121, 242, 242}},
    {{"NVIDIA L40S"}, {91.6, 183, 362, 362, 733, 733}},
    {{"NVIDIA H100 PCIe"}, {51.2, 378, 756, 756, 1513, 1513}},
    {{"NVIDIA H100 80GB HBM3"}, {66.9, 494.7, 989.4, 989.4, 1979, 1979}},
    {{"NVIDIA H100 NVL"}, {0, 0, 835, 835}},
    {{"NVIDIA H200"}, {67, 494.5, 989, 989, 1979, 1979}},
    {{"NVIDIA B200"}, {80, 1125, 2250, 2250, 4500, 4500}},
    {{"NVIDIA GeForce RTX 3090"}, {35.6, 35.6, 71, 71, 0, 284}},
    {{"NVIDIA GeForce RTX 4090"}, {82.6, 82.6, 165.2, 165.2, 330.3, 660.6}},
    {{"AMD Instinct MI250X"}, {47.9, 0, 191.5, 191.5, 0, 191.5}},
    {{"AMD Instinct MI300X", "AMD Instinct MI300X VF"},
     {163.4, 653.7, 1307.4, 1307.4, 2614.9, 2614.9}},
    {{"AMD Instinct MI325X"}, {163.4, 653.7, 1307.4, 1307.4, 2610, 2600}},
    {{"AMD Instinct MI355X"}, {157.3, 0, 2500, 2500, 5000, 5000}},
};

static enum precision precision_of(struct str type) {
    static const char *const names[PRECISION_COUNT] = {"f32", "tf32", "f16", "bf16", "fp8", "i8"};
    if (str_find(type, "Float8"))
        return FP8;
    enum precision precision = 0;
    while (precision < PRECISION_COUNT && !str_is(type, names[precision]))
        precision++;
    return precision;
}

double peak_of(struct str gpu, struct str type) {
    enum precision precision = precision_of(type);
    for (size_t i = 0; precision < PRECISION_COUNT && i < ARRAY_LEN(gpus); i++)
        if (str_among(gpu, gpus[i].names))
            return gpus[i].peaks[precision] * 1e12;
    return 0;
}

bool kernel_uses_tf32(struct str name) {
    return str_find(name, "tf32") || str_find(name, "tensorop_s1688gemm");
}
