#include "trace/formulas.h"

#include <strings.h>

#include "base/json.h"
#include "trace/signature.h"

/* Arithmetic in which anything negative is unknown, and stays so. */

static int64_t times(int64_t a, int64_t b) {
    int64_t product;
    return a < 0 || b < 0 || __builtin_mul_overflow(a, b, &product) ? FLOPS_UNKNOWN : product;
}

static int64_t plus(int64_t a, int64_t b) {
    int64_t sum;
    return a < 0 || b < 0 || __builtin_add_overflow(a, b, &sum) ? FLOPS_UNKNOWN : sum;
}

/* A negative index counts from the end. */
static int64_t dim(struct shape shape, int index) {
    int position = index < 0 ? shape.rank + index : index;
    return position >= 0 && position < shape.rank ? shape.dims[position] : FLOPS_UNKNOWN;
}

/* Of the dimensions from `first` on, of which there must be one. */
static int64_t product(struct shape shape, int first) {
    int64_t result = dim(shape, first);
    for (int i = first + 1; i < shape.rank; i++)
        result = times(result, shape.dims[i]);
    return result;
}

/* One call: PyTorch's has arguments by position, and ONNX's a signature. */
struct call {
    const json_t *dims, *values;
    struct str signature;
};

static struct shape argument(const struct call *call, size_t position) {
    const json_t *dims = json_array_get(call->dims, position);
    struct shape shape = {0};
    if (json_array_size(dims) > MAX_RANK)
        return shape;
    for (; shape.rank < (int)json_array_size(dims); shape.rank++) {
        const json_t *size = json_array_get(dims, (size_t)shape.rank);
        shape.dims[shape.rank] = json_is_integer(size) ? json_integer_value(size) : FLOPS_UNKNOWN;
    }
    return shape;
}

/* Values are texts, such as "False" or "[2, 2]". A single item stands for all, as in PyTorch. */
static int64_t value(const struct call *call, size_t position, int item) {
    struct str rest = tree_string(json_array_get(call->values, position));
    if (str_strip_prefix(&rest, "[") && !str_strip_suffix(&rest, "]"))
        return FLOPS_UNKNOWN;
    bool is_single = !str_find(rest, ",");
    struct str text = str_split(&rest, ',');
    for (int i = 0; i < item && !is_single; i++)
        text = str_split(&rest, ',');
    text = str_trim(text);
    if (str_is(text, "True") || str_is(text, "False"))
        return str_is(text, "True");
    int64_t number;
    return decimal_count(text, &number) ? number : FLOPS_UNKNOWN;
}

struct formula {
    const char *op;
    int64_t (*count)(const struct call *call, const struct formula *formula);
    size_t first;        /* the position of the first operand */
    size_t causal;       /* that of is_causal */
    bool has_heads_last; /* Q, K and V are [batch, sequence, heads, depth], and not heads first */
};

static int64_t matrix_product(const struct call *call, const struct formula *formula) {
    struct shape a = argument(call, formula->first), b = argument(call, formula->first + 1);
    return times(2, times(product(a, 0), dim(b, -1)));
}

static int64_t matrix_by_vector(const struct call *call, const struct formula *formula) {
    return times(2, product(argument(call, formula->first), 0));
}

/* Where only the first operand has groups, they share the columns of the second. */
static int64_t grouped_product(const struct call *call,
                               MAYBE_UNUSED const struct formula *formula) {
    struct shape a = argument(call, 0), b = argument(call, 1);
    return times(2, times(product(a, a.rank > b.rank ? 1 : 0), dim(b, -1)));
}

static int64_t output_positions(const struct call *call, struct shape input, struct shape weight) {
    enum { STRIDE = 3, PADDING = 4, DILATION = 5 };
    int64_t positions = input.rank == weight.rank && input.rank > 2 ? 1 : FLOPS_UNKNOWN;
    for (int i = 2; i < input.rank; i++) {
        int64_t stride = value(call, STRIDE, i - 2);
        int64_t padded = plus(dim(input, i), times(2, value(call, PADDING, i - 2)));
        int64_t reach = plus(times(value(call, DILATION, i - 2), MAX(dim(weight, i), 0) - 1), 1);
        if (stride <= 0 || reach < 0 || padded < reach)
            return FLOPS_UNKNOWN;
        positions = times(positions, (padded - reach) / stride + 1);
    }
    return positions;
}

static int64_t convolve(struct shape input, struct shape weight, int64_t transposed,
                        int64_t output_positions) {
    if (transposed < 0)
        return FLOPS_UNKNOWN;
    int64_t positions = transposed ? product(input, 2) : output_positions;
    return times(times(2, dim(input, 0)), times(product(weight, 0), positions));
}

static int64_t convolution(const struct call *call, MAYBE_UNUSED const struct formula *formula) {
    enum { INPUT, WEIGHT, TRANSPOSED = 6 };
    struct shape input = argument(call, INPUT), weight = argument(call, WEIGHT);
    return convolve(input, weight, value(call, TRANSPOSED, 0),
                    output_positions(call, input, weight));
}

static int64_t convolution_backward(const struct call *call,
                                    MAYBE_UNUSED const struct formula *formula) {
    enum { GRADIENT, INPUT, WEIGHT, TRANSPOSED = 7, OUTPUT_MASK = 10 };
    int64_t forward = convolve(argument(call, INPUT), argument(call, WEIGHT),
                               value(call, TRANSPOSED, 0), product(argument(call, GRADIENT), 2));
    return times(forward, plus(value(call, OUTPUT_MASK, 0), value(call, OUTPUT_MASK, 1)));
}

static int64_t attend(const struct call *call, const struct formula *formula, int64_t qk_times,
                      int64_t pv_times) {
    struct shape q = argument(call, formula->first), k = argument(call, formula->first + 1),
                 v = argument(call, formula->first + 2);
    int64_t causal = value(call, formula->causal, 0);
    if (q.rank != 4 || causal < 0)
        return FLOPS_UNKNOWN;
    int64_t keys = dim(k, formula->has_heads_last ? 1 : 2);
    int64_t scores = times(times(dim(q, 0), dim(q, 1)), times(dim(q, 2), keys));
    int64_t depth = plus(times(qk_times, dim(q, 3)), times(pv_times, dim(v, 3)));
    return times(causal ? 1 : 2, times(scores, depth));
}

static int64_t attention(const struct call *call, const struct formula *formula) {
    return attend(call, formula, 1, 1);
}

static int64_t attention_backward(const struct call *call, const struct formula *formula) {
    return attend(call, formula, 3, 2);
}

/* ONNX Runtime leaves out constant inputs, and the first may be transposed. If it has none of the
 * output's rows, it is the second operand of a constant first one, whose layout is not known. */
static int64_t shared_dimension(struct operands t) {
    bool second_is_vector = t.output.rank < t.first.rank;
    int64_t rows = dim(t.output, -2);
    if (second_is_vector || (rows >= 0 && rows == dim(t.first, -2)))
        return dim(t.first, -1);
    return rows == dim(t.first, -1) ? dim(t.first, -2) : FLOPS_UNKNOWN;
}

static int64_t onnx_matrix_product(const struct call *call,
                                   MAYBE_UNUSED const struct formula *formula) {
    struct operands t = signature_operands(call->signature);
    return times(2, times(product(t.output, 0), shared_dimension(t)));
}

/* Where the weight is left out, the second input may be what a fused Conv adds to its result. */
static bool is_weight(struct operands t) {
    int64_t group_size = dim(t.second, 1);
    if (t.second.rank != t.output.rank || dim(t.second, 0) != dim(t.output, 1) || group_size <= 0)
        return false;
    return dim(t.first, 1) % group_size == 0;
}

static int64_t onnx_convolution(const struct call *call,
                                MAYBE_UNUSED const struct formula *formula) {
    struct operands t = signature_operands(call->signature);
    return is_weight(t) ? times(2, times(product(t.output, 0), product(t.second, 1)))
                        : FLOPS_UNKNOWN;
}

static int64_t onnx_transposed_convolution(const struct call *call,
                                           MAYBE_UNUSED const struct formula *formula) {
    struct operands t = signature_operands(call->signature);
    bool has_weight = t.second.rank == t.first.rank && dim(t.second, 0) == dim(t.first, 1);
    return has_weight ? times(2, times(product(t.first, 0), product(t.second, 1))) : FLOPS_UNKNOWN;
}

/* Its weight is packed, and its first input is never transposed. */
static int64_t onnx_packed_product(const struct call *call,
                                   MAYBE_UNUSED const struct formula *formula) {
    struct operands t = signature_operands(call->signature);
    return times(2, times(product(t.output, 0), dim(t.first, -1)));
}

/* The standard op takes Q, K and V. ONNX Runtime's own takes [batch, sequence, depth], which it
 * first projects to those three. */
static int64_t onnx_attention(const struct call *call, MAYBE_UNUSED const struct formula *formula) {
    struct operands t = signature_operands(call->signature);
    if (t.output.rank != t.first.rank)
        return FLOPS_UNKNOWN;
    int64_t outputs = product(t.output, 0);
    bool has_keys = t.second.rank == t.first.rank && dim(t.second, -1) == dim(t.first, -1);
    if (has_keys)
        return times(times(2, dim(t.second, -2)), plus(product(t.first, 0), outputs));
    if (t.first.rank != 3)
        return FLOPS_UNKNOWN;
    return times(outputs, plus(times(6, dim(t.first, 2)), times(4, dim(t.first, 1))));
}

#define ATTENTION(kind) "aten::_scaled_dot_product_" kind

static const struct formula formulas[] = {
    {"aten::mm", matrix_product, .first = 0},
    {"aten::bmm", matrix_product, .first = 0},
    {"aten::addmm", matrix_product, .first = 1},
    {"aten::baddbmm", matrix_product, .first = 1},
    {"aten::addmm_", matrix_product, .first = 1},
    {"aten::_addmm_activation", matrix_product, .first = 1},
    {"aten::addbmm", matrix_product, .first = 1},
    {"aten::_int_mm", matrix_product, .first = 0},
    {"aten::_scaled_mm", matrix_product, .first = 0},
    {"aten::_grouped_mm", grouped_product},
    {"aten::mv", matrix_by_vector, .first = 0},
    {"aten::convolution", convolution},
    {"aten::convolution_backward", convolution_backward},
    {ATTENTION("flash_attention"), attention, .causal = 4},
    {ATTENTION("flash_attention_for_cpu"), attention, .causal = 4},
    {ATTENTION("efficient_attention"), attention, .causal = 6},
    {ATTENTION("cudnn_attention"), attention, .causal = 6},
    {ATTENTION("flash_attention_backward"), attention_backward, .first = 1, .causal = 11},
    {ATTENTION("flash_attention_for_cpu_backward"), attention_backward, .first = 1, .causal = 7},
    {ATTENTION("efficient_attention_backward"), attention_backward, .first = 1, .causal = 11},
    {ATTENTION("cudnn_attention_backward"), attention_backward, .first = 1, .causal = 14},
    {"aten::_flash_attention_forward", attention, .causal = 8, .has_heads_last = true},
    {"aten::_flash_attention_backward", attention_backward, .first = 1, .causal = 11,
     .has_heads_last = true},
    {"MatMul", onnx_matrix_product},
    {"MatMulInteger", onnx_matrix_product},
    {"MatMulIntegerToFloat", onnx_matrix_product},
    {"DynamicQuantizeMatMul", onnx_matrix_product},
    {"QLinearMatMul", onnx_matrix_product},
    {"QGemm", onnx_matrix_product},
    {"MatMulNBits", onnx_packed_product},
    {"Attention", onnx_attention},
    {"ConvTranspose", onnx_transposed_convolution},
    {"Gemm", onnx_matrix_product},
    {"Conv", onnx_convolution},
};

static const struct formula *formula_of(struct str op) {
    static const char *const onnx_prefixes[] = {"onnx.", "zhigh.", "Fused"};
    for (size_t i = 0; i < ARRAY_LEN(onnx_prefixes); i++)
        str_strip_prefix(&op, onnx_prefixes[i]);
    for (size_t i = 0; i < ARRAY_LEN(formulas); i++)
        if (str_is(op, formulas[i].op))
            return &formulas[i];
    return NULL;
}

/* Autograd's nodes and the user's annotations have such names too, but only wrap the ops. */
static bool looks_heavy(const struct site *site, struct str op) {
    static const char *const words[] = {"matmul", "gemm",     "conv",     "attention",
                                        "attn",   "::linear", "::_linear"};
    if (site->annotates || site->scope != SCOPE_HOST || str_find(op, "Backward") ||
        str_find(op, " "))
        return false;
    for (size_t i = 0; i < ARRAY_LEN(words); i++) {
        const char *at = op.at ? strcasestr(op.at, words[i]) : NULL;
        if (at && strncasecmp(at, "convert", strlen("convert")) != 0)
            return true;
    }
    return str_ends(op, "_mm") || str_ends(op, "bmm");
}

int64_t site_flops(const struct trace *trace, const struct site *site) {
    uint32_t former = site_key(trace, site, KEY_PRODUCERS_OP);
    struct str op = trace_text(trace, former != 0 ? former : site->op);
    const struct formula *formula = formula_of(op);
    if (!formula)
        return looks_heavy(site, op) ? LACKS_FORMULA : NO_FORMULA;
    json_t *dims = tree_parse(trace_text(trace, site_key(trace, site, KEY_ARGUMENT_DIMS)), NULL);
    json_t *values =
        tree_parse(trace_text(trace, site_key(trace, site, KEY_ARGUMENT_VALUES)), NULL);
    int64_t flops =
        formula->count(&(struct call){dims, values, trace_text(trace, site->signature)}, formula);
    json_decref(dims);
    json_decref(values);
    return flops;
}
