#include "trace/signature.h"

#include "base/decimal.h"

static const struct type {
    const char *name;
    int64_t size;
    const char *spellings[8]; /* of C, PyTorch, ONNX Runtime and Paddle */
} types[] = {
    {"f32", 4, {"float", "float32", "FP32", "FLOAT32"}},
    {"f64", 8, {"double", "float64", "FP64", "FLOAT64"}},
    {"f16", 2, {"_Float16", "c10::Half", "float16", "MLFloat16", "half", "FP16", "FLOAT16"}},
    {"bf16", 2, {"c10::BFloat16", "bfloat16", "BFloat16", "__bf16", "BF16", "BFLOAT16"}},
    {"i64", 8, {"int64_t", "int64", "long int", "long", "long long", "__int64", "INT64"}},
    {"i32", 4, {"int32_t", "int32", "int", "INT32"}},
    {"i16", 2, {"int16_t", "int16", "short int", "short", "INT16"}},
    {"i8", 1, {"int8_t", "int8", "signed char", "INT8"}},
    {"u64", 8, {"uint64_t", "uint64", "long unsigned int", "unsigned long", "UINT64"}},
    {"u32", 4, {"uint32_t", "uint32", "unsigned int", "UINT32"}},
    {"u16", 2, {"uint16_t", "uint16", "short unsigned int", "unsigned short", "UINT16"}},
    {"u8", 1, {"uint8_t", "uint8", "unsigned char", "UINT8"}},
    {"bool", 1, {"_Bool", "BOOL"}},
};

static const struct type *find_type(struct str spelling) {
    for (size_t i = 0; i < ARRAY_LEN(types); i++)
        if (str_is(spelling, types[i].name) || str_among(spelling, types[i].spellings))
            return &types[i];
    return NULL;
}

int64_t signature_type_size(struct str type) {
    /* Types that keep their producer's spelling, and the names of PyTorch's ScalarType. */
    static const struct {
        int64_t size;
        const char *spellings[7];
    } others[] = {
        {1, {"Byte", "Char", "Bool"}},
        {2, {"Half", "Short", "UInt16"}},
        {4, {"Float", "Int", "UInt32", "ComplexHalf", "complex<c10::Half>"}},
        {8, {"Double", "Long", "UInt64", "ComplexFloat", "complex<float>", "complex64"}},
        {16, {"ComplexDouble", "complex<double>", "complex128"}},
    };
    const struct type *known = find_type(type);
    if (known)
        return known->size;
    str_strip_prefix(&type, "c10::");
    for (size_t i = 0; i < ARRAY_LEN(others); i++)
        if (str_among(type, others[i].spellings))
            return others[i].size;
    return str_starts(type, "Float8") ? 1 : 0;
}

bool signature_knows_type(struct str type) {
    return find_type(type) != NULL;
}

static void separate(struct buf *out) {
    if (str_ends(buf_str(out), "]") || str_ends(buf_str(out), ")"))
        buf_puts(out, ", ");
}

void signature_add(struct buf *out, struct str type, struct str comma_separated_dims) {
    const struct type *known = find_type(type);
    separate(out);
    buf_add(out, known ? str_of(known->name) : type);
    buf_putc(out, '[');
    buf_add(out, comma_separated_dims);
    buf_putc(out, ']');
}

static void add_json_tensor(struct buf *out, struct str type, const json_t *dims) {
    struct buf text = {0};
    for (size_t i = 0; i < json_array_size(dims); i++) {
        const json_t *dim = json_array_get(dims, i);
        buf_puts(&text, i > 0 ? "," : "");
        if (json_is_integer(dim))
            buf_printf(&text, "%" JSON_INTEGER_FORMAT, json_integer_value(dim));
        else
            buf_putc(&text, '?');
    }
    signature_add(out, type, buf_str(&text));
    vec_free(&text);
}

void signature_add_json(struct buf *out, struct str type, const json_t *dims) {
    if (!json_is_array(json_array_get(dims, 0)) && !str_is(type, "TensorList")) {
        add_json_tensor(out, type, dims);
        return;
    }
    separate(out);
    buf_putc(out, '(');
    for (size_t i = 0; i < json_array_size(dims); i++)
        add_json_tensor(out, STR_NULL, json_array_get(dims, i));
    buf_putc(out, ')');
}

void signature_add_arrow(struct buf *out) {
    buf_puts(out, out->len > 0 ? " -> " : "-> ");
}

struct tensor {
    struct str separator; /* the comma or arrow before it */
    struct str type;      /* "list" for a list */
    struct str shape;     /* with its brackets */
};

static bool take_tensor(struct str *rest, struct tensor *tensor) {
    const char *start = rest->at;
    (void)(str_strip_prefix(rest, ", ") || str_strip_prefix(rest, " -> ") ||
           str_strip_prefix(rest, "-> "));
    bool is_list = str_starts(*rest, "(");
    const char *open = is_list ? rest->at : str_find(*rest, "[");
    const char *close =
        open ? str_find(str_range(open, str_end(*rest)), is_list ? ")" : "]") : NULL;
    if (!close)
        return false;
    *tensor = (struct tensor){str_range(start, rest->at),
                              is_list ? str_of("list") : str_range(rest->at, open),
                              str_range(open, close + 1)};
    *rest = str_range(close + 1, str_end(*rest));
    return true;
}

void signature_shapes(struct buf *out, struct str signature) {
    for (struct tensor tensor; take_tensor(&signature, &tensor);) {
        buf_add(out, tensor.separator);
        buf_add(out, tensor.shape);
    }
}

bool signature_types(struct buf *out, struct str signature) {
    for (struct tensor tensor; take_tensor(&signature, &tensor);) {
        if (tensor.type.len == 0)
            return false;
        buf_add(out, tensor.separator);
        buf_add(out, tensor.type);
    }
    return true;
}

bool signature_bytes(struct str signature, int64_t *out) {
    *out = 0;
    for (struct tensor tensor; take_tensor(&signature, &tensor);) {
        int64_t bytes = signature_type_size(tensor.type), dim;
        if (bytes == 0)
            return false;
        for (struct str dims = {tensor.shape.at + 1, tensor.shape.len - 2}; dims.len > 0;)
            if (!decimal_count(str_split(&dims, ','), &dim) ||
                __builtin_mul_overflow(bytes, dim, &bytes))
                return false;
        if (__builtin_add_overflow(*out, bytes, out))
            return false;
    }
    return true;
}

int64_t signature_elements(struct str signature, size_t index) {
    struct tensor tensor;
    for (size_t i = 0; i <= index; i++)
        if (!take_tensor(&signature, &tensor))
            return -1;
    int64_t sum = 0, dim;
    struct str rest = tensor.shape;
    for (str_split(&rest, '['); rest.at; str_split(&rest, '[')) {
        int64_t product = 1;
        for (struct str dims = str_split(&rest, ']'); dims.len > 0;)
            if (!decimal_count(str_split(&dims, ','), &dim) ||
                __builtin_mul_overflow(product, dim, &product))
                return -1;
        if (__builtin_add_overflow(sum, product, &sum))
            return -1;
    }
    return sum;
}

static struct shape shape_of(const struct tensor *tensor) {
    struct shape shape = {0};
    for (struct str dims = {tensor->shape.at + 1, tensor->shape.len - 2}; dims.len > 0;
         shape.rank++) {
        if (shape.rank == MAX_RANK)
            return (struct shape){0};
        if (!decimal_count(str_split(&dims, ','), &shape.dims[shape.rank]))
            shape.dims[shape.rank] = -1;
    }
    return shape;
}

struct operands signature_operands(struct str signature) {
    struct operands operands = {0};
    struct shape *inputs[] = {&operands.first, &operands.second};
    size_t input_count = 0;
    bool is_output = false;
    for (struct tensor tensor; take_tensor(&signature, &tensor);) {
        is_output |= str_find(tensor.separator, "->") || signature.len == 0;
        if (is_output)
            operands.output = shape_of(&tensor);
        else if (input_count < ARRAY_LEN(inputs))
            *inputs[input_count++] = shape_of(&tensor);
    }
    return operands;
}
